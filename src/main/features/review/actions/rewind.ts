import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { CallInput, CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import { listed, sentences } from '@shared/format'
import type { Snapshot } from '@shared/model/iteration'
import { changeCheckout, refsOf, takeSnapshot, type Checkout, type Engine, type SandboxedCheckout } from '@main/engine'
import { backUp } from '@main/adapters/git'
import { writePlanFiles } from '@main/adapters/plans'
import { hasAll, iterationOf } from '../lookup'
import { withEdits } from './carried-edits'
import { clearUnaccepted } from './checkout-change'
import {
  describeUsersCommits,
  keepRejections,
  matchTicks,
  planMove,
  relabel,
  type Destination,
} from './rewound-history'
import { tasksGoneFrom } from './same-tasks'
import { savedRewinds, type SavedRewind } from './saved-rewinds'
import { checkoutsOf } from './whereabouts'

const KEPT_REWINDS = 50

type Rewound = CallOutput<'review.rewind'>

export async function rewind(engine: Engine, input: CallInput<'review.rewind'>): Promise<Rewound> {
  const { own } = checkoutsOf(engine, iterationOf(engine, input))
  if (!own)
    throw new NightloopError(
      'conflict',
      `Iteration ${input.iteration} ran in a worktree that has been removed, so there is no checkout to rewind. Reject it instead.`,
    )
  return changeCheckout(own, (sandboxed) => {
    const { before, after, iteration, startedAt, endedAt } = iterationOf(engine, input)
    // What was staged at its end has been committed since.
    const snapshot = input.to === 'before' ? before : after && { ...after, index: null }
    if (!snapshot)
      throw new NightloopError(
        'not-found',
        `Iteration ${iteration} left no checkpoint. Rewind to before it, or to before the next.`,
      )
    const at = input.to === 'before' ? startedAt : (endedAt ?? startedAt)
    return goTo(engine, sandboxed, { snapshot, at }, `Rewound to ${input.to} iteration ${iteration}`)
  })
}

export function undoRewind(engine: Engine, { repoId, id }: CallInput<'review.undoRewind'>): Promise<Rewound> {
  return changeCheckout(engine.checkouts.get(repoId), async (sandboxed) => {
    const undone = savedRewinds(engine, repoId)
      .load()
      ?.find((entry) => entry.id === id)
    if (!undone) throw new NightloopError('not-found', 'That rewind is no longer on record.')
    return goTo(engine, sandboxed, { snapshot: undone.left, at: undone.at }, 'Undid a rewind', undone)
  })
}

/** The way back is on record before anything moves. For an undo, only the edits made since the `undone` rewind are carried along. */
async function goTo(
  engine: Engine,
  sandboxed: SandboxedCheckout,
  to: Destination,
  description: string,
  undone?: SavedRewind,
): Promise<Rewound> {
  const { checkout } = sandboxed
  await requireReachable(checkout, to.snapshot)
  const notice = await clearUnaccepted(sandboxed)
  const { plan } = await checkout.plan.refresh()

  const now = new Date()
  const ref = `${refsOf(checkout.id)}aside/${now.getTime()}-rewind`
  const entry = { id: String(now.getTime()), at: now.toISOString(), description }
  const slot = savedRewinds(engine, checkout.id)
  const earlier = (slot.load() ?? []).slice(0, KEPT_REWINDS - 1)
  const { left, move, yours } = await checkout.plan.betweenEdits(async () => {
    const left = await saveAllAtStake(sandboxed, to.snapshot, ref)
    await backUp(checkout.location, left, join(engine.folders.backups(checkout.id), `${entry.id}-${left.commit}.pack`))
    const move = await planMove(engine, checkout, left.head, to)
    const { snapshot, planTexts, unfit } = await withEdits(sandboxed, left, to.snapshot, undone)
    const yours = sentences(
      unfit.length > 0 &&
        `Your uncommitted changes to these files do not fit there: ${unfit.join(', ')}. To bring one back: git restore --source ${ref} FILE`,
      await describeUsersCommits(checkout, move),
    )
    slot.save([{ ...entry, left, unfinished: { to, goal: snapshot, ref, notice: yours, reported: false } }, ...earlier])
    await sandboxed.workspace.rollBack(left, snapshot)
    await writePlanFiles(checkout.path, planTexts)
    await relabel(engine, checkout, move, ref)
    return { left, move, yours }
  })
  // One that was cut off on the way to the same place may have moved the branch and not the ticks.
  const [last] = earlier
  if (last?.unfinished?.to.at === to.at)
    await matchTicks(checkout, await planMove(engine, checkout, last.left.head, to), to)
  await matchTicks(checkout, move, to)
  const rejections = await keepRejections(engine, sandboxed, move, to)
  slot.save([{ ...entry, left, arrived: await takeSnapshot(sandboxed, 'rewound') }, ...earlier])

  const unsaved = (left.leftOut ?? []).flatMap(({ path, why }) => (why === 'large' || why === 'refused' ? path : []))
  const lostTasks = await tasksGoneFrom(checkout, plan)
  // The app shows the message for a few seconds only.
  if (yours) checkout.report(`${description}. ${yours}`)
  const message = sentences(
    `${description}. That can be undone.`,
    notice,
    ...rejections,
    lostTasks.length > 0 && `These tasks are not in the plan there: ${listed(lostTasks)}.`,
    unsaved.length > 0 && `Left in place, since no checkpoint holds them: ${unsaved.join(', ')}.`,
    (await checkout.reader.anyPushed(move.dropped)) &&
      'Some of the commits that it took off had been pushed, and are still on the remote.',
    yours,
  )
  return { rewind: entry, message }
}

async function requireReachable(checkout: Checkout, target: Snapshot): Promise<void> {
  const { reader, parent } = checkout
  if (!(await hasAll(reader, [target.head, target.tree, target.index]))) {
    throw new NightloopError(
      'not-found',
      'Git no longer has that state: its checkpoint was pruned. Nothing was changed.',
    )
  }
  const { head, branch } = await reader.head()
  if (branch !== target.branch) {
    throw new NightloopError(
      'conflict',
      `That state is of ${target.branch ?? 'a detached HEAD'}, and the checkout is on ${branch ?? 'a detached HEAD'}. Switch back first.`,
    )
  }
  if (!parent) return
  const dropped = await reader.commitsBetween(target.head, head)
  if ((await reader.notIn((await parent.reader.head()).head, dropped)).size < dropped.length)
    throw new NightloopError(
      'conflict',
      `${parent.name} holds commits that this rewind would take off the worktree, and would keep them. Nothing was changed. Reject the merged iterations instead.`,
    )
}

/** A file that the target holds may be ignored by now, as .env often is. It then counts as an uncommitted edit. */
async function saveAllAtStake(sandboxed: SandboxedCheckout, target: Snapshot, ref: string): Promise<Snapshot> {
  const { checkout, workspace } = sandboxed
  const snapshot = await takeSnapshot(sandboxed, 'rewind', ref)
  const ignored = (await checkout.reader.changes(snapshot.tree, target.tree))
    .filter(
      ({ status, path }) =>
        (status === 'added' || status === 'renamed') && existsSync(join(checkout.location.topDir, path)),
    )
    .map(({ path }) => path)
  if (ignored.length === 0) return snapshot
  return workspace.overlay(snapshot, await workspace.snapshot(ref, ignored), ignored, ref)
}
