import type { AgentId } from '@shared/model/agent'
import type { ActiveRun } from '@shared/model/status'
import type { SandboxedCheckout } from '../checkout/sandboxed'

/** The checkout is in a state that only the user can settle. The message says which, and what to do. */
export class HeldUp extends Error {}

/** Why an agent may not start now, or else what it may spend. */
export type Allowance = { refusal: string } | { budgetUsd: number | null }

/** What the steps of one run share. */
export interface RunContext extends SandboxedCheckout {
  runId: number
  runStartedAt: string
  /** Aborted by Stop. */
  signal: AbortSignal
  /** True until the checks have been run once. */
  needsBaseline: boolean
  /** The user has just started or resumed the run, and so agrees to the branch that is checked out. */
  mayChangeBranch: boolean
  /** For a plan that is only a prompt: how far the agent has gone in saying that it is finished. */
  declared: 'nothing' | 'exit-signal' | 'complete'
  current: ActiveRun['current']
  /** The iteration in hand has its verdict, and only tidying up is left. */
  judged: boolean
  /** Asked just before every agent starts, since checks can take long and other loops spend meanwhile. */
  allowance(agent: AgentId): Allowance
  /** Says what the run is doing, in a few words. */
  show(activity: string): void
}

export function newRunContext(
  sandboxed: SandboxedCheckout,
  run: { id: number; startedAt: string },
  control: Pick<RunContext, 'signal' | 'mayChangeBranch' | 'allowance' | 'show'>,
): RunContext {
  return {
    ...sandboxed,
    ...control,
    runId: run.id,
    runStartedAt: run.startedAt,
    needsBaseline: true,
    declared: 'nothing',
    current: null,
    judged: false,
  }
}
