import { NightloopError } from '@shared/errors'
import { isClean, type Iteration, type Snapshot } from '@shared/model/iteration'
import { editPlan, writePlanFiles } from '@main/adapters/plans'
import { takeSnapshot, type SandboxedCheckout } from '../checkout/sandboxed'
import { checkpointRef } from '../checkout/refs'
import { stillAsSaved } from './inspect'
import { saveIteration } from './record'
import { CannotRollBack, setAside } from './set-aside'
import { HeldUp } from '../run/context'

/**
 * Does in git what the recorded verdict calls for. Every part can be repeated after a crash.
 * `doubt` says why the user's work may be mixed in: nothing is then committed or rolled back, now or later.
 * `checked` is a snapshot taken a moment ago.
 */
export async function settle(
  sandboxed: SandboxedCheckout,
  doubt?: string,
  checked: Snapshot | null = null,
): Promise<void> {
  const { checkout } = sandboxed
  const { owed, pending } = checkout.ledger.value
  if (!owed || owed.step === 'judge') return
  const iteration = checkout.services.store.iterations.get(checkout.id, owed.iteration)
  if (!iteration) return checkout.ledger.update({ owed: null })
  const iterations = [...new Set([...(pending?.iterations ?? []), iteration.iteration])]

  if (owed.step === 'accept') {
    const leftover = doubt ? null : await commitLeftovers(sandboxed, iteration)
    if (leftover && iteration.after) {
      const after = { ...iteration.after, head: leftover }
      saveIteration(checkout, { ...iteration, after, commits: [...iteration.commits, leftover] })
    }
    await reopenTasks(sandboxed, owed.reopen)
    return accept(sandboxed, iteration, leftover || owed.reopen.length > 0 ? null : checked)
  }
  if (doubt) {
    await reopenTasks(sandboxed, owed.reopen)
    checkout.ledger.update({ owed: null, pending: null })
    if (owed.step === 'set-aside' || iteration.verdict === 'rejected' || pending?.rejected) throw new HeldUp(doubt)
    return
  }
  if (owed.step === 'keep') return keep(sandboxed, iteration, iterations, owed.reopen)
  try {
    await setAside(sandboxed, iteration.taskId, iterations)
  } catch (error) {
    if (error instanceof HeldUp) await keep(sandboxed, iteration, iterations, owed.reopen)
    if (error instanceof CannotRollBack) checkout.ledger.update({ pending: null })
    throw error
  }
}

async function accept(sandboxed: SandboxedCheckout, iteration: Iteration, taken: Snapshot | null): Promise<void> {
  const { checkout } = sandboxed
  const snapshot = taken ?? (await takeSnapshot(sandboxed, 'accepted'))
  checkout.lastLook = { snapshot, at: Date.now() }
  await checkout.plan.betweenEdits(() =>
    checkout.services.store.transaction(() => {
      checkout.plan.accept()
      checkout.ledger.update({ accepted: { snapshot, checks: iteration.checks }, pending: null, owed: null })
    }),
  )
}

async function keep(
  sandboxed: SandboxedCheckout,
  iteration: Iteration,
  iterations: number[],
  reopen: string[],
): Promise<void> {
  const { ledger } = sandboxed.checkout
  await reopenTasks(sandboxed, reopen)
  const snapshot = await takeSnapshot(sandboxed, 'kept')
  const base = ledger.value.accepted?.snapshot
  const untouched = snapshot.tree === base?.tree && snapshot.head === base.head
  const rejected = iteration.verdict === 'rejected' || (ledger.value.pending?.rejected ?? false)
  ledger.update({
    owed: null,
    pending: untouched ? null : { taskId: iteration.taskId, snapshot, iterations, rejected },
  })
}

async function commitLeftovers(
  { checkout, workspace }: SandboxedCheckout,
  iteration: Iteration,
): Promise<string | null> {
  const { base, after, taskId, title } = iteration
  if (!after || isClean(after)) return null
  // HEAD has moved when a dead engine made this commit already, or the user has committed since.
  if (workspace.isMidOperation() || (await checkout.reader.head()).head !== after.head) return null
  const usersFiles = [...(await stillAsSaved(checkout, after))]
  const since: Snapshot =
    usersFiles.length === 0
      ? base
      : await workspace.overlay(base, after, usersFiles, checkpointRef(checkout.id, 'edits'))
  const message = `${taskId ? `${taskId}: ` : ''}${title}\n\nLeft uncommitted by the agent in iteration ${iteration.iteration}; committed by Nightloop.`
  return workspace.commitChanges(since, after, message)
}

/** Takes back ticks that nothing supports, and commits that where the tick was committed. */
async function reopenTasks(sandboxed: SandboxedCheckout, ticked: string[]): Promise<void> {
  const { checkout, workspace } = sandboxed
  if (ticked.length === 0) return
  await checkout.plan.betweenEdits(async () => {
    const { plan } = checkout.plan.refresh()
    const ids = plan?.tasks.filter(({ id, done }) => done && ticked.includes(id)).map(({ id }) => id) ?? []
    if (!plan || ids.length === 0) return
    const since = await takeSnapshot(sandboxed, 'ticked')
    await writePlanFiles(checkout.path, editPlan(checkout.plan.files(), plan, { type: 'set-done', ids, done: false }))
    checkout.plan.refresh()
    if (workspace.isMidOperation()) return
    try {
      await workspace.commitChanges(since, await takeSnapshot(sandboxed, 'reopened'), `Reopen ${ids.join(', ')}`)
    } catch (error) {
      if (!(error instanceof NightloopError)) throw error
      checkout.warn(`${ids.join(', ')} is open again, but that could not be committed: ${error.message}`)
    }
  })
}
