import { setTimeout as delay } from 'node:timers/promises'
import type { CheckResult, Snapshot } from '@shared/model/iteration'
import { findHazards } from '@main/adapters/git'
import { takeSnapshot, type SandboxedCheckout } from '../checkout/sandboxed'
import { checkpointRef } from '../checkout/refs'
import type { Checkout } from '../checkout/checkout'
import { noticeSteering } from '../project/steering'
import { backUpAccepted, ensureObjects } from './backups'
import {
  bookkeepingOf,
  buildsOn,
  changesBetween,
  checkCommands,
  detectedChecks,
  noteMadeByChecks,
  pathsOf,
  runChecksInSandbox,
} from './checking'
import { HeldUp, type RunContext } from '../run/context'

/** A plan that someone is in the middle of saving gets this long to become whole. */
const HALF_WRITTEN_TRIES = 10
const HALF_WRITTEN_WAIT_MS = 300
const FRESH_MS = 250

/** Saves the checkout as it is before an iteration, and takes what the user has done meanwhile into the accepted state. */
export async function checkpoint(context: RunContext): Promise<Snapshot> {
  const { checkout, workspace } = context
  const obstacle = await workspace.obstacle()
  if (obstacle) throw new HeldUp(obstacle)
  await awaitWholePlan(context)

  let now = stillFresh(context) ?? (await takeSnapshot(context, 'before'))
  const branch = checkout.ledger.value.accepted?.snapshot.branch
  if (branch !== undefined && now.branch !== branch && !context.mayChangeBranch) {
    throw new HeldUp(branchSwitched(branch, now.branch))
  }
  context.mayChangeBranch = false
  if (!(await carryPending(context, now))) now = await adopt(context, now)

  if (context.needsBaseline) {
    const checks = checkout.ledger.value.accepted?.checks ?? []
    checkout.ledger.update({ hazards: await findHazards(checkout.record.location, now.tree, checkout.reader) })
    checkout.services.store.runs.update(context.runId, { baseline: checks })
    checkout.events.send({ type: 'baseline', checks })
    checkout.touch()
    context.needsBaseline = false
  }
  checkout.tasks.dropReopened(checkout.plan.lastRead())
  noticeSteering(checkout, 'before-iteration')
  return now
}

/** A change within so short a gap is no different from one in the iteration's first moment. */
function stillFresh({ checkout, needsBaseline, mayChangeBranch }: RunContext): Snapshot | null {
  const look = checkout.lastLook
  checkout.lastLook = null
  const undisturbed = !needsBaseline && !mayChangeBranch && checkout.plan.accepted.value.savedByUser.length === 0
  return look && undisturbed && Math.abs(Date.now() - look.at) < FRESH_MS ? look.snapshot : null
}

export function branchSwitched(from: string | null, to: string | null): string {
  const name = (branch: string | null): string => branch ?? 'a detached HEAD'
  return `The checkout went from ${name(from)} to ${name(to)} during the run. Switch back, or resume to go on where it is now.`
}

async function awaitWholePlan({ checkout, signal }: RunContext): Promise<void> {
  for (let tries = 1; tries < HALF_WRITTEN_TRIES && checkout.plan.refresh().problem; tries++) {
    await delay(HALF_WRITTEN_WAIT_MS, undefined, { signal })
  }
  if (checkout.plan.reading.problem) checkout.plan.require()
}

/**
 * With unaccepted work in the checkout, only the files that the user has changed since join the accepted state.
 * False when there is no such work, or when the user has reset or replaced it. Another branch is never carried:
 * a rollback would move it to a commit of the first.
 */
export async function carryPending({ checkout, workspace }: SandboxedCheckout, now: Snapshot): Promise<boolean> {
  const { accepted, pending } = checkout.ledger.value
  if (!accepted || !pending || checkout.plan.accepted.value.plan?.file !== checkout.plan.require().file) return false
  const base = accepted.snapshot
  if (now.branch !== base.branch) return false
  const intact = (await ensureObjects(checkout, base)) && (await checkout.reader.hasObject(pending.snapshot.commit))
  if (!intact || !(await buildsOn(checkout, pending.snapshot.head, now.head))) return false

  const committed = now.head !== pending.snapshot.head
  const paths = pathsOf([
    ...(await changesBetween(checkout, pending.snapshot.tree, now.tree)),
    ...(committed ? await changesBetween(checkout, base.head, now.head) : []),
  ])
  let snapshot = base
  if (paths.length > 0 || committed) {
    const from = committed ? now : { ...now, head: base.head, index: base.index }
    snapshot = await workspace.overlay(base, from, paths, checkpointRef(checkout.id, 'accepted'))
    if (snapshot.tree === now.tree && snapshot.head === now.head) return false
    await backUpAccepted(checkout, snapshot, true)
    const usersFiles = new Set(paths)
    await checkout.plan.betweenEdits(() =>
      checkout.plan.accept((file) => usersFiles.has(checkout.record.location.prefix + file)),
    )
  }
  checkout.ledger.update({ accepted: { ...accepted, snapshot, recheck: true }, pending: { ...pending, snapshot: now } })
  return true
}

/** Makes the checkout as it is the accepted state, running the checks whose results are not known for it. */
async function adopt(context: RunContext, found: Snapshot): Promise<Snapshot> {
  const { checkout, settings } = context
  const { accepted } = checkout.ledger.value
  const changed =
    context.needsBaseline || !accepted || accepted.recheck || (await hasRealChanges(checkout, accepted.snapshot, found))
  if (settings.checks === null) {
    // Within a run detection only adds, so that an agent cannot shed a check.
    const kept = context.needsBaseline ? [] : checkout.ledger.value.detectedChecks
    checkout.ledger.update({ detectedChecks: [...new Set([...kept, ...detectedChecks(checkout)])] })
  }

  const known: CheckResult[] = changed ? [] : accepted.checks
  const unknown = checkCommands(checkout, settings).filter(
    (command) => !known.some((check) => check.command === command),
  )
  const checks = [...known, ...(await runChecksInSandbox(context, unknown, 'Running baseline checks'))]
  context.signal.throwIfAborted()
  // What the checks left behind must not look like the agent's work.
  const snapshot = unknown.length > 0 ? await takeSnapshot(context, 'before') : found
  await noteMadeByChecks(checkout, found, snapshot)

  await backUpAccepted(checkout, snapshot, changed)
  await checkout.plan.betweenEdits(() =>
    checkout.services.store.transaction(() => {
      checkout.plan.accept()
      checkout.ledger.update({ accepted: { snapshot, checks }, pending: null })
    }),
  )
  return snapshot
}

async function hasRealChanges(checkout: Checkout, from: Snapshot, to: Snapshot): Promise<boolean> {
  return !pathsOf(await changesBetween(checkout, from.tree, to.tree)).every(
    bookkeepingOf(checkout, [checkout.plan.shown]),
  )
}
