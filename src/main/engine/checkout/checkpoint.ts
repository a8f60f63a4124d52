import { setTimeout as delay } from 'node:timers/promises'
import { listed } from '@shared/format'
import { MAX_SNAPSHOT_FILE_BYTES, type CheckResult, type Snapshot } from '@shared/model/iteration'
import { findHazards } from '@main/adapters/git'
import { unacceptedWorkOf } from '@main/rules/checkout-state'
import { syncPlan } from '../project/worktree-plan'
import type { RunContext } from '../run/context'
import { backUpAccepted } from './backups'
import type { Checkout } from './checkout'
import { forgetChangedByUser, noteCheckOutputs } from './check-outputs'
import { checkCommands, detectedChecks, runChecksInSandbox } from './checks'
import { bookkeepingOf, changedPaths } from './git-queries'
import { branchSwitched, HeldUp } from './held-up'
import { retakeSnapshot } from './sandboxed'
import { setUnacceptedAside } from './set-aside'
import { takeInUserChanges } from './user-changes'
import { setUpWorktree } from './worktrees'

/** A plan that someone is in the middle of saving gets this long to become whole. */
const HALF_WRITTEN_TRIES = 10
const HALF_WRITTEN_WAIT_MS = 300

export interface Occasion {
  /** The run's first: the checks are detected and run afresh. */
  baseline: boolean
  /** The user has just started or resumed the run, and so agrees to the checkout as it is. */
  userAgrees: boolean
}

export const BETWEEN_ITERATIONS: Occasion = { baseline: false, userAgrees: false }

/** Saves the checkout as it is before an iteration, and takes what the user has done meanwhile into the accepted state. */
export async function checkpoint(context: RunContext, occasion: Occasion): Promise<Snapshot> {
  const { checkout, workspace } = context
  const obstacle = await workspace.obstacle()
  if (obstacle) throw new HeldUp(obstacle)
  await awaitWholePlan(context)
  await syncPlan(checkout)
  await setUpWorktree(context, context.signal)

  const { accepted } = checkout.state.value
  const work = unacceptedWorkOf(checkout.state.value)
  const last = work?.snapshot ?? accepted?.snapshot
  let now = await retakeSnapshot(context, 'before', last)
  if (last) await forgetChangedByUser(checkout, last, now)
  if (!occasion.userAgrees) {
    if (accepted && now.branch !== accepted.snapshot.branch)
      throw new HeldUp(branchSwitched(accepted.snapshot.branch, now.branch))
    if (work?.dispute) throw new HeldUp(work.dispute)
  }
  if (work?.dispute) checkout.state.apply({ type: 'released' })

  await takeInUserChanges(context, now)
  const otherPlan = checkout.plan.accepted.value.plan?.file !== checkout.plan.lastRead().file
  if (checkout.state.value.kind === 'unaccepted' && otherPlan) {
    await setUnacceptedAside(context)
    return checkpoint(context, occasion)
  }
  if (checkout.state.value.kind === 'clean') now = await adopt(context, now, occasion.baseline)

  if (occasion.baseline) await announceBaseline(context, now)
  reportLargeFiles(checkout, now)
  checkout.project.tasks.dropReopened(checkout.plan.lastRead(), checkout)
  checkout.project.steering.readFiles('before-iteration')
  return now
}

export async function awaitWholePlan({ checkout, signal }: RunContext): Promise<void> {
  for (let tries = 1; tries < HALF_WRITTEN_TRIES && (await checkout.plan.refresh()).problem; tries++) {
    await delay(HALF_WRITTEN_WAIT_MS, undefined, { signal })
  }
  if (checkout.plan.reading.problem) await checkout.plan.require()
}

/** Makes the checkout as it is the accepted state, running the checks whose results are not known for it. */
async function adopt(context: RunContext, found: Snapshot, baseline: boolean): Promise<Snapshot> {
  const { checkout, settings } = context
  const { accepted } = checkout.state.value
  const changed =
    baseline || !accepted || accepted.recheck || (await hasRealChanges(checkout, accepted.snapshot, found))
  if (settings.checks === null) {
    // Within a run detection only adds, so that an agent cannot shed a check.
    const kept = baseline ? [] : checkout.facts.value.detectedChecks
    checkout.facts.update({
      detectedChecks: [...new Set([...kept, ...detectedChecks(checkout, settings, context.hostEnv)])],
    })
  }

  const known: CheckResult[] = changed ? [] : accepted.checks
  const unknown = checkCommands(checkout, settings).filter(
    (command) => !known.some((check) => check.command === command),
  )
  const checks = [...known, ...(await runChecksInSandbox(context, unknown, 'Running baseline checks'))]
  context.signal.throwIfAborted()
  // What the checks left behind must not look like the agent's work.
  const snapshot = unknown.length > 0 ? await retakeSnapshot(context, 'before', found) : found
  if (unknown.length > 0) await noteCheckOutputs(checkout, found, snapshot, [])

  if (baseline || snapshot !== accepted?.snapshot) await backUpAccepted(checkout, snapshot, changed)
  await checkout.acceptPlanWith({ type: 'adopted', accepted: { snapshot, checks } })
  return snapshot
}

async function hasRealChanges(checkout: Checkout, from: Snapshot, to: Snapshot): Promise<boolean> {
  return !(await changedPaths(checkout, from.tree, to.tree)).every(bookkeepingOf(checkout, [checkout.plan.shown]))
}

async function announceBaseline({ checkout, runId }: RunContext, now: Snapshot): Promise<void> {
  const checks = checkout.state.value.accepted?.checks ?? []
  checkout.facts.update({ hazards: await findHazards(checkout.location, now.tree, checkout.reader) })
  checkout.services.store.runs.update(runId, { baseline: checks })
  checkout.events.send({ type: 'baseline', checks })
}

function reportLargeFiles(checkout: Checkout, { leftOut = [] }: Snapshot): void {
  const { largeFiles } = checkout.facts.value
  const fresh = leftOut.flatMap(({ path, why }) => (why === 'large' && !largeFiles.includes(path) ? path : []))
  if (fresh.length === 0) return
  checkout.facts.update({ largeFiles: [...largeFiles, ...fresh] })
  checkout.report(
    `Checkpoints leave out files over ${MAX_SNAPSHOT_FILE_BYTES / 2 ** 20} MB, so a rollback neither removes nor restores ${listed(fresh)}. Keep a copy of anything you cannot lose.`,
  )
}
