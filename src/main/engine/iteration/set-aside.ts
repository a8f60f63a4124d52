import { takeSnapshot, type Bench } from '../repo/bench'
import { asideRef } from '../repo/refs'
import { carryPending, branchSwitched } from './checkpoint'
import { commitsBetween } from './checking'
import { HeldUp } from './shift'

/** The work cannot be taken back, so it is no longer tracked: a run that goes on starts from the checkout as it is. */
export class CannotRollBack extends HeldUp {}

/** Saves everything in the checkout under a ref, then returns it to the last accepted state. */
export async function setAside(bench: Bench, taskId: string | null, iterations: number[]): Promise<void> {
  const { repo, workspace } = bench
  const { store } = repo.services
  const base = repo.ledger.value.accepted?.snapshot
  const last = iterations.at(-1)
  if (!base || last === undefined) return

  // After a crash in the middle of a rollback, the ref from the first try holds the work.
  const earlierRef = store.iterations.get(repo.id, last)?.asideRef
  const ref = earlierRef ?? asideRef(repo.id, last)
  const now = await takeSnapshot(bench, 'before-rollback', earlierRef ? undefined : ref)
  if (now.branch !== base.branch && !workspace.isMidOperation())
    throw new HeldUp(branchSwitched(base.branch, now.branch))
  const commits = await commitsBetween(repo, base.head, now.head)
  if (commits.length > 0 && (await repo.reader.anyPushed(commits))) {
    throw new CannotRollBack(
      `The work of iteration ${last} should be rolled back, but it has been pushed. Revert it or keep it, then resume.`,
    )
  }

  for (const iteration of iterations) store.iterations.update(repo.id, iteration, { asideRef: ref })
  await repo.plan.betweenEdits(async () => {
    await workspace.rollBack(now, base)
    await repo.plan.restoreAccepted()
  })
  const planFile = repo.plan.require().file
  const told = `That work has been taken off the branch. To look at it: git diff HEAD ${ref}`
  store.transaction(() => {
    repo.tasks.update(planFile, taskId, {
      feedback: [repo.tasks.get(planFile, taskId).feedback, told].filter(Boolean).join('\n\n'),
    })
    repo.ledger.update({ pending: null, owed: null })
  })
  repo.say('Git', `Rolled back. The work is kept under ${ref}.`, 'dim')
  repo.touch()
}

/** Sets aside whatever unaccepted work earlier iterations left, sparing what the user has changed since. */
export async function setPendingAside(bench: Bench): Promise<void> {
  const { ledger } = bench.repo
  const { pending } = ledger.value
  if (!pending) return
  try {
    if (await carryPending(bench, await takeSnapshot(bench, 'before'))) {
      ledger.update({ owed: { step: 'set-aside', iteration: pending.iterations.at(-1) ?? 0, reopen: [] } })
      await setAside(bench, pending.taskId, pending.iterations)
    }
    ledger.update({ pending: null })
  } catch (error) {
    if (error instanceof HeldUp)
      ledger.update({ owed: null, pending: error instanceof CannotRollBack ? null : pending })
    throw error
  }
}
