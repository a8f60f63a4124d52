import { NightloopError } from '@shared/errors'
import { listed, sentences } from '@shared/format'
import type { Task } from '@shared/model/plan'
import { checkpointRef, type Checkout, type SandboxedCheckout } from '@main/engine'
import type { TreeChange } from '@main/adapters/git'
import { commitChange } from './checkout-change'
import { tasksToday } from './same-tasks'
import { revertSubject } from './whereabouts'
import { pathsOfCommits, type Work } from './work'

export interface Reverted {
  commit: string | null
  reopened: string[]
  message: string
}

/** The tasks that lose something without this work: those that it finished, and its own if it changed any file. */
export async function tasksResting(checkout: Checkout, { iteration, files }: Work): Promise<Task[]> {
  const { plan } = await checkout.plan.refresh()
  const own = files.length > 0 && iteration.taskId !== null ? [iteration.taskId] : []
  return plan ? tasksToday(checkout, plan, iteration, [...iteration.credited, ...own]) : []
}

export async function setDone(checkout: Checkout, ids: string[], done: boolean): Promise<void> {
  if (ids.length > 0) await checkout.plan.apply({ type: 'set-done', ids, done })
}

/** Takes the work off the checkout's branch in one commit and reopens its tasks, or else changes nothing. */
export async function revertWork(sandboxed: SandboxedCheckout, work: Work): Promise<Reverted> {
  const { checkout } = sandboxed
  const number = work.iteration.iteration
  // A tick in a plan that is half written could not be taken back.
  if ((await checkout.plan.refresh()).problem?.kind !== 'missing') await checkout.plan.require()
  const reopened = (await tasksResting(checkout, work)).flatMap(({ id, done }) => (done ? id : []))
  const { commit, notice } = await commitChange(sandboxed, {
    change: await inverseOf(sandboxed, work),
    message: `${revertSubject(work.iteration)}\n\nRejected in review.`,
    refusal: (files) =>
      `Iteration ${number} cannot be reverted: later changes overlap its work in ${files}. Nothing was changed. Reject the later work first, or rewind to before it.`,
    alongside: () => setDone(checkout, reopened, false),
  })
  const { branch } = await checkout.reader.head()
  const message = sentences(
    commit
      ? `Iteration ${number} was reverted in ${commit.slice(0, 7)}, on ${branch ?? 'the detached HEAD'}.`
      : `Iteration ${number} was rejected, and left nothing committed to revert.`,
    work.uncommitted.length > 0 && `Left as they are, since it did not commit them: ${listed(work.uncommitted)}.`,
    notice,
  )
  return { commit, reopened, message }
}

/** By content, so it works after a rebase too. It leads back to the state before the work, plus the user's commits. */
async function inverseOf({ checkout, workspace }: SandboxedCheckout, work: Work): Promise<TreeChange> {
  const { iteration, range, userCommits } = work
  if (!range)
    throw new NightloopError(
      'not-found',
      `Git no longer has the work of iteration ${iteration.iteration}, so it cannot be reverted. Reopen its task on the board.`,
    )
  const files = new Set(work.files)
  const inverse = { from: range.to, to: range.from, skip: (path: string) => !files.has(path) }
  const sharedWith = async (commits: string[]): Promise<string[]> =>
    [...(await pathsOfCommits(checkout.reader, commits))].filter((path) => files.has(path))
  if ((await sharedWith(userCommits)).length === 0) return inverse

  const { head } = iteration.base
  const entangled = await sharedWith((await workspace.replay(userCommits, head, false)).leftOut)
  if (entangled.length > 0)
    throw new NightloopError(
      'conflict',
      `Iteration ${iteration.iteration} cannot be reverted: commits that you made meanwhile overlap its work in ${listed(entangled)}. Nothing was changed. Revert it with git, and reopen its task on the board.`,
    )
  const { tip } = await workspace.replay(userCommits, head, true)
  if (range.from !== iteration.base.tree) return { ...inverse, to: tip }
  const withUsers = await workspace.derive(iteration.base, tip, null, checkpointRef(checkout.id, 'without-work'))
  return { ...inverse, to: withUsers.tree }
}
