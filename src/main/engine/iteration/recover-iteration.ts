import { hasPendingStep } from '@main/rules/checkout-state'
import type { TurnEnd } from '@main/rules/verdict'
import { changedUnwatched } from '../checkout/ownership'
import { takeSnapshot } from '../checkout/sandboxed'
import type { RunContext } from '../run/context'
import { applyVerdict } from './apply-verdict'
import { inspectIteration } from './inspect'
import { judgeIteration } from './iterate'

export const CUT_OFF = 'Nightloop was cut off during this iteration.'

/** What the inbox says for as long as such an iteration has not been judged. */
export function notJudgedYet(iteration: number): string {
  return `Iteration ${iteration} was cut off, and its work is in the checkout unjudged. Start the loop to have it judged.`
}

/** Finishes the step that a dead engine, or an error, left half done. Returns why the run is held up, if it is. */
export async function finishPendingStep(context: RunContext): Promise<string | null> {
  const { checkout, workspace } = context
  const state = checkout.state.value
  if (!hasPendingStep(state)) return null
  const iteration = checkout.history.require(state.iteration)
  context.activity.show('Recovering')
  // This removes the lock that a git command leaves when it is ended in the middle.
  await workspace.obstacle()

  let heldUp: string | null
  if (state.kind === 'judged') {
    const now = await takeSnapshot(context, 'recovered')
    const unclaimed = await changedUnwatched(checkout, state.iteration, iteration.after ?? iteration.before, now)
    checkout.state.apply({ type: 'found-unclaimed', unclaimed })
    heldUp = await applyVerdict(context, true, null)
  } else {
    const found = await inspectIteration(context, iteration, true)
    const finished = state.landing !== undefined || (found.ticked.length > 0 && found.commits.length > 0)
    const end: TurnEnd = finished ? { kind: 'finished' } : { kind: 'interrupted', reason: CUT_OFF }
    heldUp = (await judgeIteration(context, iteration, found, end)).heldUp
  }
  checkout.services.inbox.resolve(
    ({ repoId, text }) => repoId === iteration.repoId && text === notJudgedYet(state.iteration),
  )
  return heldUp
}
