import { setTimeout as delay } from 'node:timers/promises'
import type { CheckResult, Snapshot } from '@shared/model/iteration'
import { findHazards } from '../../git'
import { takeSnapshot, type Bench } from '../repo/bench'
import { checkpointRef } from '../repo/refs'
import type { Repo } from '../repo/repo'
import { noticeSteering } from '../repo/steering'
import { backUpAccepted, ensureObjects } from './backups'
import {
  bookkeepingOf,
  buildsOn,
  changesBetween,
  checkCommands,
  detectedChecks,
  noteMadeByChecks,
  pathsOf,
  runShiftChecks,
} from './checking'
import { HeldUp, type Shift } from './shift'

/** A plan that someone is in the middle of saving gets this long to become whole. */
const HALF_WRITTEN_TRIES = 10
const HALF_WRITTEN_WAIT_MS = 300
const FRESH_MS = 250

/** Saves the checkout as it is before an iteration, and takes what the user has done meanwhile into the accepted state. */
export async function checkpoint(shift: Shift): Promise<Snapshot> {
  const { repo, workspace } = shift
  const obstacle = await workspace.obstacle()
  if (obstacle) throw new HeldUp(obstacle)
  await awaitWholePlan(shift)

  let now = stillFresh(shift) ?? (await takeSnapshot(shift, 'before'))
  const branch = repo.ledger.value.accepted?.snapshot.branch
  if (branch !== undefined && now.branch !== branch && !shift.mayChangeBranch) {
    throw new HeldUp(branchSwitched(branch, now.branch))
  }
  shift.mayChangeBranch = false
  if (!(await carryPending(shift, now))) now = await adopt(shift, now)

  if (shift.needsBaseline) {
    const checks = repo.ledger.value.accepted?.checks ?? []
    repo.ledger.update({ hazards: await findHazards(repo.record.location, now.tree, repo.reader) })
    repo.services.store.runs.update(shift.runId, { baseline: checks })
    repo.events.send({ type: 'baseline', checks })
    repo.touch()
    shift.needsBaseline = false
  }
  repo.tasks.dropReopened(repo.plan.lastRead())
  noticeSteering(repo, 'before-iteration')
  return now
}

/** A change within so short a gap is no different from one in the iteration's first moment. */
function stillFresh({ repo, needsBaseline, mayChangeBranch }: Shift): Snapshot | null {
  const look = repo.lastLook
  repo.lastLook = null
  const undisturbed = !needsBaseline && !mayChangeBranch && repo.plan.accepted.value.savedByUser.length === 0
  return look && undisturbed && Math.abs(Date.now() - look.at) < FRESH_MS ? look.snapshot : null
}

export function branchSwitched(from: string | null, to: string | null): string {
  const name = (branch: string | null): string => branch ?? 'a detached HEAD'
  return `The checkout went from ${name(from)} to ${name(to)} during the run. Switch back, or resume to go on where it is now.`
}

async function awaitWholePlan({ repo, signal }: Shift): Promise<void> {
  for (let tries = 1; tries < HALF_WRITTEN_TRIES && repo.plan.refresh().problem; tries++) {
    await delay(HALF_WRITTEN_WAIT_MS, undefined, { signal })
  }
  if (repo.plan.reading.problem) repo.plan.require()
}

/**
 * With unaccepted work in the checkout, only the files that the user has changed since join the accepted state.
 * False when there is no such work, or when the user has reset or replaced it. Another branch is never carried:
 * a rollback would move it to a commit of the first.
 */
export async function carryPending({ repo, workspace }: Bench, now: Snapshot): Promise<boolean> {
  const { accepted, pending } = repo.ledger.value
  if (!accepted || !pending || repo.plan.accepted.value.plan?.file !== repo.plan.require().file) return false
  const base = accepted.snapshot
  if (now.branch !== base.branch) return false
  const intact = (await ensureObjects(repo, base)) && (await repo.reader.hasObject(pending.snapshot.commit))
  if (!intact || !(await buildsOn(repo, pending.snapshot.head, now.head))) return false

  const committed = now.head !== pending.snapshot.head
  const paths = pathsOf([
    ...(await changesBetween(repo, pending.snapshot.tree, now.tree)),
    ...(committed ? await changesBetween(repo, base.head, now.head) : []),
  ])
  let snapshot = base
  if (paths.length > 0 || committed) {
    const from = committed ? now : { ...now, head: base.head, index: base.index }
    snapshot = await workspace.overlay(base, from, paths, checkpointRef(repo.id, 'accepted'))
    if (snapshot.tree === now.tree && snapshot.head === now.head) return false
    await backUpAccepted(repo, snapshot, true)
    const usersFiles = new Set(paths)
    await repo.plan.betweenEdits(() => repo.plan.accept((file) => usersFiles.has(repo.record.location.prefix + file)))
  }
  repo.ledger.update({ accepted: { ...accepted, snapshot, recheck: true }, pending: { ...pending, snapshot: now } })
  return true
}

/** Makes the checkout as it is the accepted state, running the checks whose results are not known for it. */
async function adopt(shift: Shift, found: Snapshot): Promise<Snapshot> {
  const { repo, settings } = shift
  const { accepted } = repo.ledger.value
  const changed =
    shift.needsBaseline || !accepted || accepted.recheck || (await hasRealChanges(repo, accepted.snapshot, found))
  if (settings.checks === null) {
    // Within a run detection only adds, so that an agent cannot shed a check.
    const kept = shift.needsBaseline ? [] : repo.ledger.value.detectedChecks
    repo.ledger.update({ detectedChecks: [...new Set([...kept, ...detectedChecks(repo)])] })
  }

  const known: CheckResult[] = changed ? [] : accepted.checks
  const unknown = checkCommands(repo, settings).filter((command) => !known.some((check) => check.command === command))
  const checks = [...known, ...(await runShiftChecks(shift, unknown, 'Running baseline checks'))]
  shift.signal.throwIfAborted()
  // What the checks left behind must not look like the agent's work.
  const snapshot = unknown.length > 0 ? await takeSnapshot(shift, 'before') : found
  await noteMadeByChecks(repo, found, snapshot)

  await backUpAccepted(repo, snapshot, changed)
  await repo.plan.betweenEdits(() =>
    repo.services.store.transaction(() => {
      repo.plan.accept()
      repo.ledger.update({ accepted: { snapshot, checks }, pending: null })
    }),
  )
  return snapshot
}

async function hasRealChanges(repo: Repo, from: Snapshot, to: Snapshot): Promise<boolean> {
  return !pathsOf(await changesBetween(repo, from.tree, to.tree)).every(bookkeepingOf(repo, [repo.plan.shown]))
}
