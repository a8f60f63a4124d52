import { takeSnapshot, type SandboxedCheckout } from '../checkout/sandboxed'
import { asideRef } from '../checkout/refs'
import { carryPending, branchSwitched } from './checkpoint'
import { commitsBetween } from './checking'
import { HeldUp } from '../run/context'

/** The work cannot be taken back, so it is no longer tracked: a run that goes on starts from the checkout as it is. */
export class CannotRollBack extends HeldUp {}

/** Saves everything in the checkout under a ref, then returns it to the last accepted state. */
export async function setAside(
  sandboxed: SandboxedCheckout,
  taskId: string | null,
  iterations: number[],
): Promise<void> {
  const { checkout, workspace } = sandboxed
  const { store } = checkout.services
  const base = checkout.ledger.value.accepted?.snapshot
  const last = iterations.at(-1)
  if (!base || last === undefined) return

  // After a crash in the middle of a rollback, the ref from the first try holds the work.
  const earlierRef = store.iterations.get(checkout.id, last)?.asideRef
  const ref = earlierRef ?? asideRef(checkout.id, last)
  const now = await takeSnapshot(sandboxed, 'before-rollback', earlierRef ? undefined : ref)
  if (now.branch !== base.branch && !workspace.isMidOperation())
    throw new HeldUp(branchSwitched(base.branch, now.branch))
  const commits = await commitsBetween(checkout, base.head, now.head)
  if (commits.length > 0 && (await checkout.reader.anyPushed(commits))) {
    throw new CannotRollBack(
      `The work of iteration ${last} should be rolled back, but it has been pushed. Revert it or keep it, then resume.`,
    )
  }

  for (const iteration of iterations) store.iterations.update(checkout.id, iteration, { asideRef: ref })
  await checkout.plan.betweenEdits(async () => {
    await workspace.rollBack(now, base)
    await checkout.plan.restoreAccepted()
  })
  const planFile = checkout.plan.require().file
  const told = `That work has been taken off the branch. To look at it: git diff HEAD ${ref}`
  store.transaction(() => {
    checkout.tasks.update(planFile, taskId, {
      feedback: [checkout.tasks.get(planFile, taskId).feedback, told].filter(Boolean).join('\n\n'),
    })
    checkout.ledger.update({ pending: null, owed: null })
  })
  checkout.say('Git', `Rolled back. The work is kept under ${ref}.`, 'dim')
  checkout.touch()
}

/** Sets aside whatever unaccepted work earlier iterations left, sparing what the user has changed since. */
export async function setPendingAside(sandboxed: SandboxedCheckout): Promise<void> {
  const { ledger } = sandboxed.checkout
  const { pending } = ledger.value
  if (!pending) return
  try {
    if (await carryPending(sandboxed, await takeSnapshot(sandboxed, 'before'))) {
      ledger.update({ owed: { step: 'set-aside', iteration: pending.iterations.at(-1) ?? 0, reopen: [] } })
      await setAside(sandboxed, pending.taskId, pending.iterations)
    }
    ledger.update({ pending: null })
  } catch (error) {
    if (error instanceof HeldUp)
      ledger.update({ owed: null, pending: error instanceof CannotRollBack ? null : pending })
    throw error
  }
}
