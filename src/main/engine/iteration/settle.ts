import { NightloopError } from '@shared/errors'
import { isClean, type Iteration, type Snapshot } from '@shared/model/iteration'
import { editPlan, writePlanFiles } from '../../plans'
import { takeSnapshot, type Bench } from '../repo/bench'
import { checkpointRef } from '../repo/refs'
import { stillAsSaved } from './inspect'
import { saveIteration } from './record'
import { CannotRollBack, setAside } from './set-aside'
import { HeldUp } from './shift'

/**
 * Does in git what the recorded verdict calls for. Every part can be repeated after a crash.
 * `doubt` says why the user's work may be mixed in: nothing is then committed or rolled back, now or later.
 * `checked` is a snapshot taken a moment ago.
 */
export async function settle(bench: Bench, doubt?: string, checked: Snapshot | null = null): Promise<void> {
  const { repo } = bench
  const { owed, pending } = repo.ledger.value
  if (!owed || owed.step === 'judge') return
  const iteration = repo.services.store.iterations.get(repo.id, owed.iteration)
  if (!iteration) return repo.ledger.update({ owed: null })
  const iterations = [...new Set([...(pending?.iterations ?? []), iteration.iteration])]

  if (owed.step === 'accept') {
    const leftover = doubt ? null : await commitLeftovers(bench, iteration)
    if (leftover && iteration.after) {
      const after = { ...iteration.after, head: leftover }
      saveIteration(repo, { ...iteration, after, commits: [...iteration.commits, leftover] })
    }
    await reopenTasks(bench, owed.reopen)
    return accept(bench, iteration, leftover || owed.reopen.length > 0 ? null : checked)
  }
  if (doubt) {
    await reopenTasks(bench, owed.reopen)
    repo.ledger.update({ owed: null, pending: null })
    if (owed.step === 'set-aside' || iteration.verdict === 'rejected' || pending?.rejected) throw new HeldUp(doubt)
    return
  }
  if (owed.step === 'keep') return keep(bench, iteration, iterations, owed.reopen)
  try {
    await setAside(bench, iteration.taskId, iterations)
  } catch (error) {
    if (error instanceof HeldUp) await keep(bench, iteration, iterations, owed.reopen)
    if (error instanceof CannotRollBack) repo.ledger.update({ pending: null })
    throw error
  }
}

async function accept(bench: Bench, iteration: Iteration, taken: Snapshot | null): Promise<void> {
  const { repo } = bench
  const snapshot = taken ?? (await takeSnapshot(bench, 'accepted'))
  repo.lastLook = { snapshot, at: Date.now() }
  await repo.plan.betweenEdits(() =>
    repo.services.store.transaction(() => {
      repo.plan.accept()
      repo.ledger.update({ accepted: { snapshot, checks: iteration.checks }, pending: null, owed: null })
    }),
  )
}

async function keep(bench: Bench, iteration: Iteration, iterations: number[], reopen: string[]): Promise<void> {
  const { ledger } = bench.repo
  await reopenTasks(bench, reopen)
  const snapshot = await takeSnapshot(bench, 'kept')
  const base = ledger.value.accepted?.snapshot
  const untouched = snapshot.tree === base?.tree && snapshot.head === base.head
  const rejected = iteration.verdict === 'rejected' || (ledger.value.pending?.rejected ?? false)
  ledger.update({
    owed: null,
    pending: untouched ? null : { taskId: iteration.taskId, snapshot, iterations, rejected },
  })
}

async function commitLeftovers({ repo, workspace }: Bench, iteration: Iteration): Promise<string | null> {
  const { base, after, taskId, title } = iteration
  if (!after || isClean(after)) return null
  // HEAD has moved when a dead engine made this commit already, or the user has committed since.
  if (workspace.isMidOperation() || (await repo.reader.head()).head !== after.head) return null
  const usersFiles = [...(await stillAsSaved(repo, after))]
  const since: Snapshot =
    usersFiles.length === 0 ? base : await workspace.overlay(base, after, usersFiles, checkpointRef(repo.id, 'edits'))
  const message = `${taskId ? `${taskId}: ` : ''}${title}\n\nLeft uncommitted by the agent in iteration ${iteration.iteration}; committed by Nightloop.`
  return workspace.commitChanges(since, after, message)
}

/** Takes back ticks that nothing supports, and commits that where the tick was committed. */
async function reopenTasks(bench: Bench, ticked: string[]): Promise<void> {
  const { repo, workspace } = bench
  if (ticked.length === 0) return
  await repo.plan.betweenEdits(async () => {
    const { plan } = repo.plan.refresh()
    const ids = plan?.tasks.filter(({ id, done }) => done && ticked.includes(id)).map(({ id }) => id) ?? []
    if (!plan || ids.length === 0) return
    const since = await takeSnapshot(bench, 'ticked')
    await writePlanFiles(repo.path, editPlan(repo.plan.files(), plan, { type: 'set-done', ids, done: false }))
    repo.plan.refresh()
    if (workspace.isMidOperation()) return
    try {
      await workspace.commitChanges(since, await takeSnapshot(bench, 'reopened'), `Reopen ${ids.join(', ')}`)
    } catch (error) {
      if (!(error instanceof NightloopError)) throw error
      repo.warn(`${ids.join(', ')} is open again, but that could not be committed: ${error.message}`)
    }
  })
}
