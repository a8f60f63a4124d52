import type { AgentId } from '@shared/model/agent'
import type { CheckResult, Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import type { Conversation } from '@main/adapters/agents/agent'
import type { Hazards } from '@main/adapters/git'
import type { Texts } from '@main/adapters/plans'

/** Work that is in the checkout and has not been accepted. */
export interface Pending {
  taskId: string | null
  /** The checkout as the last iteration left it. Whatever differs from this later is the user's. */
  snapshot: Snapshot
  iterations: number[]
  /** Some of it was rejected, so it may not outlive the run. */
  rejected: boolean
}

/** A step that was begun. It is saved first and is safe to repeat, so that the next engine can finish it. */
export type Owed =
  | { step: 'judge'; iteration: number; steering: number }
  | { step: 'accept' | 'keep' | 'set-aside'; iteration: number; reopen: string[] }

/** What the engine remembers of one checkout, across runs and crashes. */
export interface Ledger {
  /** The state that all work is compared with, and that a rollback returns to. */
  accepted: {
    snapshot: Snapshot
    checks: CheckResult[]
    /** The results may be out of date: no check can run on this state while pending work lies on top of it. */
    recheck?: true
  } | null
  pending: Pending | null
  owed: Owed | null
  detectedChecks: string[]
  /** Files that the checks made and git does not ignore. They are uncommitted, and not the user's. */
  madeByChecks: string[]
  /** Steering that no iteration has had yet. */
  steering: string[]
  /** The lines of the steering file that are not news; null before it was first read. */
  steeringSeen: string[] | null
  /** For the next iteration, whatever its task. */
  remark: string | null
  hazards: Hazards | null
  conversation: (Conversation & { agent: AgentId; startedAt: number }) | null
  /** A worktree that still has to be filled and set up. */
  needsSetUp: boolean
  /** When the last schedule window that started a run opened. */
  lastWindowAt: number
}

export const BLANK_LEDGER: Ledger = {
  accepted: null,
  pending: null,
  owed: null,
  detectedChecks: [],
  madeByChecks: [],
  steering: [],
  steeringSeen: null,
  remark: null,
  hazards: null,
  conversation: null,
  needsSetUp: false,
  lastWindowAt: 0,
}

/** The plan at the last accepted state, with the user's edits since. It can be large, so it is kept apart from the ledger. */
export interface AcceptedPlan {
  plan: Plan | null
  texts: Texts
  /** The files that the user has saved through Nightloop since that state. */
  savedByUser: string[]
}

export const NO_ACCEPTED_PLAN: AcceptedPlan = { plan: null, texts: {}, savedByUser: [] }
