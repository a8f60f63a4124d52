import type { TurnEnd } from '@main/rules/verdict'
import { conclude } from './conclude'
import { inspect } from './inspect'
import { settle } from './settle'
import { HeldUp, type RunContext } from '../run/context'

/** Finishes the step that a dead engine, or an error, left half done. Returns why the run is held up, if it is. */
export async function finishOwed(context: RunContext): Promise<string | null> {
  const { checkout, settings, workspace } = context
  const { owed } = checkout.ledger.value
  if (!owed) return null
  const iteration = checkout.services.store.iterations.get(checkout.id, owed.iteration)
  if (!iteration) {
    checkout.ledger.update({ owed: null })
    return null
  }

  context.show('Recovering')
  await workspace.obstacle()
  // Long after the iteration can have ended, the checkout may hold the user's work too, and the two look the same.
  const doubt =
    Date.now() - Date.parse(iteration.startedAt) > 2 * settings.timeoutMs
      ? `Iteration ${owed.iteration} was cut off long ago and should be rolled back, but you may have worked here since. Revert what you do not want, then resume.`
      : undefined

  if (owed.step !== 'judge') {
    return settle(context, doubt).then(
      () => null,
      (error: unknown) => (error instanceof HeldUp ? error.message : Promise.reject(error as Error)),
    )
  }
  const found = await inspect(context, iteration)
  const finished = found.ticked.length > 0 && found.after.head !== found.base.head
  const end: TurnEnd = finished
    ? { kind: 'finished' }
    : { kind: 'interrupted', reason: 'Nightloop was cut off during this iteration.' }
  return (await conclude(context, iteration, found, { end, doubt })).heldUp
}
