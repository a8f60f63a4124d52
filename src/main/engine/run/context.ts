import type { AgentId } from '@shared/model/agent'
import type { Task } from '@shared/model/plan'
import type { SandboxedCheckout } from '../checkout/sandboxed'
import type { CheckTurns } from '../lanes/check-turns'
import type { LandingQueue } from '../lanes/landing-queue'
import type { Activity } from './activity'

/** Why an agent may not start now, or else what it may spend. */
export type Allowance = { refusal: string } | { budgetUsd: number | null }

/** What lanes leave of the run's dollar budget is split into `parts`. */
export interface BudgetShare {
  reservedUsd: number
  parts: number
}

/** What the steps of a run are given. They change none of it: each returns what it found. */
export interface RunContext extends SandboxedCheckout {
  readonly runId: number
  readonly runStartedAt: string
  /** Aborted by Stop. */
  readonly signal: AbortSignal
  readonly activity: Activity
  /** In a lane: where its work lands, how its checks share the machine, and the tasks of the other lanes. */
  readonly lane?: { landing: LandingQueue; turns: CheckTurns; beside(): Task[] }
  /** Asked just before every agent starts, since checks can take long and other loops spend meanwhile. */
  allowance(agent: AgentId, share?: BudgetShare): Allowance
}
