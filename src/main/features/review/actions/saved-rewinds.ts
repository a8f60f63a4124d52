import { z } from 'zod'
import { sentences } from '@shared/format'
import { Snapshot } from '@shared/model/iteration'
import { Rewind } from '@shared/model/review'
import type { Checkout, Engine } from '@main/engine'
import type { Slot } from '@main/adapters/storage/documents'
import { planMove, relabel } from './rewound-history'

/** Saved before anything moves, and dropped at the end. `notice` names what of the user's it takes out of the checkout. */
const Unfinished = z.object({
  to: z.object({ snapshot: Snapshot, at: z.string() }),
  /** That state with the user's edits carried along. */
  goal: Snapshot,
  ref: z.string(),
  notice: z.string(),
  reported: z.boolean(),
})

/** With the checkout as the rewind found it and as it left it. Format 1 did not record the second. */
const SavedRewind = Rewind.extend({ left: Snapshot, arrived: Snapshot.optional(), unfinished: Unfinished.optional() })
export type SavedRewind = z.infer<typeof SavedRewind>

/** The latest first. */
export const savedRewinds = (engine: Engine, repoId: string): Slot<SavedRewind[]> =>
  engine.store.documents.slot(`rewinds:${repoId}`, z.array(SavedRewind))

export function listRewinds(engine: Engine, repoId: string): Rewind[] {
  return (savedRewinds(engine, repoId).load() ?? []).map(({ id, at, description }) => ({ id, at, description }))
}

/** Makes history true after a rewind that a dead engine left unfinished, and tells the user. It changes no file. */
export async function reportCutOffRewinds(engine: Engine): Promise<void> {
  for (const checkout of engine.checkouts.all()) {
    await reportCutOffRewind(engine, checkout).catch((err: unknown) =>
      engine.log.error({ err, checkout: checkout.id }, 'A rewind that was cut off could not be looked at'),
    )
  }
}

async function reportCutOffRewind(engine: Engine, checkout: Checkout): Promise<void> {
  const slot = savedRewinds(engine, checkout.id)
  const [latest] = slot.load() ?? []
  if (latest?.unfinished?.reported !== false) return
  const { id, left, unfinished } = latest
  await checkout.queue.run(async () => {
    const move = await planMove(engine, checkout, left.head, unfinished.to)
    // The user may have committed since, so the branch is asked which commits it holds.
    const { head } = await checkout.reader.head()
    const hasMoved = (await checkout.reader.notIn(head, move.dropped)).size === move.dropped.length
    const hasArrived = (await checkout.reader.commitsBetween(head, unfinished.to.snapshot.head)).length === 0
    if (hasMoved && hasArrived) await relabel(engine, checkout, move, unfinished.ref)
    checkout.report(
      sentences(
        'A rewind did not finish, so the files and the plan may be part of the way there. In History, rewind again or undo it.',
        `All that was there before is kept in ${unfinished.ref}.`,
        unfinished.notice,
      ),
    )
    const reported = { ...latest, unfinished: { ...unfinished, reported: true } }
    slot.save((slot.load() ?? []).map((entry) => (entry.id === id ? reported : entry)))
  })
}
