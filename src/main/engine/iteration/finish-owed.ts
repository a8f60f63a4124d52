import type { TurnEnd } from '../../loop/verdict'
import { conclude } from './conclude'
import { inspect } from './inspect'
import { settle } from './settle'
import { HeldUp, type Shift } from './shift'

/** Finishes the step that a dead engine, or an error, left half done. Returns why the run is held up, if it is. */
export async function finishOwed(shift: Shift): Promise<string | null> {
  const { repo, settings, workspace } = shift
  const { owed } = repo.ledger.value
  if (!owed) return null
  const iteration = repo.services.store.iterations.get(repo.id, owed.iteration)
  if (!iteration) {
    repo.ledger.update({ owed: null })
    return null
  }

  shift.show('Recovering')
  await workspace.obstacle()
  // Long after the iteration can have ended, the checkout may hold the user's work too, and the two look the same.
  const doubt =
    Date.now() - Date.parse(iteration.startedAt) > 2 * settings.timeoutMs
      ? `Iteration ${owed.iteration} was cut off long ago and should be rolled back, but you may have worked here since. Revert what you do not want, then resume.`
      : undefined

  if (owed.step !== 'judge') {
    return settle(shift, doubt).then(
      () => null,
      (error: unknown) => (error instanceof HeldUp ? error.message : Promise.reject(error as Error)),
    )
  }
  const found = await inspect(shift, iteration)
  const finished = found.ticked.length > 0 && found.after.head !== found.base.head
  const end: TurnEnd = finished
    ? { kind: 'finished' }
    : { kind: 'interrupted', reason: 'Nightloop was cut off during this iteration.' }
  return (await conclude(shift, iteration, found, { end, doubt })).heldUp
}
