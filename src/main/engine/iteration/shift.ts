import type { ActiveRun } from '@shared/model/status'
import type { Bench } from '../repo/bench'

/** The checkout is in a state that only the user can settle. The message says which, and what to do. */
export class HeldUp extends Error {}

/** What the steps of one run share. */
export interface Shift extends Bench {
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
  /** Says what the run is doing, in a few words. */
  show(activity: string): void
}

export function newShift(
  bench: Bench,
  run: { id: number; startedAt: string },
  signal: AbortSignal,
  show: Shift['show'],
): Shift {
  return {
    ...bench,
    runId: run.id,
    runStartedAt: run.startedAt,
    signal,
    needsBaseline: true,
    mayChangeBranch: true,
    declared: 'nothing',
    current: null,
    judged: false,
    show,
  }
}
