import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { CallInput, CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import { sentences } from '@shared/format'
import { Snapshot } from '@shared/model/iteration'
import { Rewind } from '@shared/model/review'
import { changeCheckout, refsOf, takeSnapshot, type Engine, type SandboxedCheckout } from '@main/engine'
import { backUp } from '@main/adapters/git'
import type { Slot } from '@main/adapters/storage/documents'
import { HistoryQueries } from '@main/adapters/storage/history-queries'
import { planFilesOf } from '../bookkeeping'
import { hasAll, iterationOf } from '../lookup'
import { clearUnaccepted } from './checkout-change'

const KEPT_REWINDS = 50
const MAX_RELABELLED = 10_000

type Rewound = CallOutput<'review.rewind'>

const slotOf = (engine: Engine, repoId: string): Slot<(Rewind & { left: Snapshot })[]> =>
  engine.store.documents.slot(`rewinds:${repoId}`, z.array(Rewind.extend({ left: Snapshot })))

export function listRewinds(engine: Engine, repoId: string): Rewind[] {
  return (slotOf(engine, repoId).load() ?? []).map(({ id, at, description }) => ({ id, at, description }))
}

export function rewind(engine: Engine, input: CallInput<'review.rewind'>): Promise<Rewound> {
  return changeCheckout(engine.checkouts.get(iterationOf(engine, input).repoId), async (sandboxed) => {
    const { before, after, iteration } = iterationOf(engine, input)
    // What was staged at its end has been committed since.
    const target = input.to === 'before' ? before : after && { ...after, index: null }
    if (!target)
      throw new NightloopError(
        'not-found',
        `Iteration ${iteration} left no checkpoint. Rewind to before it, or to before the next.`,
      )
    const { left, ...rewound } = await goTo(engine, sandboxed, target, `Rewound to ${input.to} iteration ${iteration}`)

    const uncommitted = { from: left.head, to: left.tree, skip: planFilesOf(engine, sandboxed.checkout.id) }
    const conflicts = await sandboxed.workspace.applyChange(await takeSnapshot(sandboxed, 'rewound'), uncommitted)
    const notice =
      conflicts.length > 0 && 'Your uncommitted changes do not fit there. Undoing the rewind brings them back.'
    return { ...rewound, message: sentences(rewound.message, notice) }
  })
}

export function undoRewind(engine: Engine, { repoId, id }: CallInput<'review.undoRewind'>): Promise<Rewound> {
  return changeCheckout(engine.checkouts.get(repoId), async (sandboxed) => {
    const undone = slotOf(engine, repoId)
      .load()
      ?.find((entry) => entry.id === id)
    if (!undone) throw new NightloopError('not-found', 'That rewind is no longer on record.')
    const { message, rewind } = await goTo(engine, sandboxed, undone.left, 'Undid a rewind')
    return { message, rewind }
  })
}

/** The way back is on record before anything moves. */
async function goTo(
  engine: Engine,
  sandboxed: SandboxedCheckout,
  target: Snapshot,
  description: string,
): Promise<Rewound & { left: Snapshot }> {
  const { checkout, workspace } = sandboxed
  if (!(await hasAll(checkout.reader, [target.head, target.tree, target.index]))) {
    throw new NightloopError(
      'not-found',
      'Git no longer has that state: its checkpoint was pruned. Nothing was changed.',
    )
  }
  const { branch } = await checkout.reader.head()
  if (branch !== target.branch) {
    throw new NightloopError(
      'conflict',
      `That state is of ${target.branch ?? 'a detached HEAD'}, and the checkout is on ${branch ?? 'a detached HEAD'}. Switch back first.`,
    )
  }
  const notice = await clearUnaccepted(sandboxed)

  const now = new Date()
  const ref = `${refsOf(checkout.id)}aside/${now.getTime()}-rewind`
  const entry = { id: String(now.getTime()), at: now.toISOString(), description }
  const left = await checkout.plan.betweenEdits(async () => {
    const snapshot = await saveAllAtStake(sandboxed, target, ref)
    await backUp(
      checkout.record.location,
      snapshot,
      join(engine.folders.backups(checkout.id), `${entry.id}-${snapshot.commit}.pack`),
    )
    const slot = slotOf(engine, checkout.id)
    slot.save([{ ...entry, left: snapshot }, ...(slot.load() ?? [])].slice(0, KEPT_REWINDS))
    await workspace.rollBack(snapshot, target)
    return snapshot
  })

  const dropped = await checkout.reader.commitsBetween(target.head, left.head)
  relabel(engine, checkout.id, dropped, ref)
  relabel(engine, checkout.id, await checkout.reader.commitsBetween(left.head, target.head), null)
  const pushed =
    (await checkout.reader.anyPushed(dropped)) &&
    'Some of the commits that it took off had been pushed, and are still on the remote.'
  return { left, rewind: entry, message: sentences(`${description}. That can be undone.`, notice, pushed) }
}

/** A file that the target holds may be ignored by now, as .env often is, and is about to be overwritten all the same. */
async function saveAllAtStake(sandboxed: SandboxedCheckout, target: Snapshot, ref: string): Promise<Snapshot> {
  const { checkout, workspace } = sandboxed
  const snapshot = await takeSnapshot(sandboxed, 'rewind', ref)
  const ignored = (await checkout.reader.changes(snapshot.tree, target.tree))
    .filter(
      ({ status, path }) =>
        (status === 'added' || status === 'renamed') && existsSync(join(checkout.record.location.topDir, path)),
    )
    .map(({ path }) => path)
  if (ignored.length === 0) return snapshot
  return workspace.overlay(snapshot, await workspace.snapshot(ref, ignored), ignored, ref)
}

/** Keeps history true about whose work is on the branch. */
function relabel(engine: Engine, repoId: string, commits: string[], asideRef: string | null): void {
  const moved = new Set(commits)
  const rows = moved.size > 0 ? new HistoryQueries(engine.store).page([repoId], {}, Infinity, MAX_RELABELLED) : []
  engine.store.transaction(() => {
    for (const row of rows) {
      if (row.commits.some((commit) => moved.has(commit)))
        engine.store.iterations.update(repoId, row.iteration, { asideRef })
    }
  })
}
