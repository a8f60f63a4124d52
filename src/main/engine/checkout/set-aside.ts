import { listed, sentences } from '@shared/format'
import type { Iteration, Snapshot } from '@shared/model/iteration'
import { iterationsOf, type StateOfKind } from '@main/rules/checkout-state'
import type { Checkout } from './checkout'
import { buildsOn, changedPaths, nameCommits } from './git-queries'
import { branchSwitched, HeldUp } from './held-up'
import { commitOwners } from './ownership'
import { asideRef, checkpointRef } from './refs'
import { reopenTasks } from './reopen-tasks'
import { takeSnapshot, type SandboxedCheckout } from './sandboxed'
import { takeInUserChanges } from './user-changes'

/** What a rollback will do. */
interface Rollback {
  target: Snapshot
  /** The commits that leave the branch, without those of which a copy stays. */
  removed: string[]
  /** Those of them that are, or may be, the user's. */
  usersRemoved: string[]
  /** The user's commits that stay. */
  usersKept: string[]
  /** Uncommitted files that may be the user's: those that stay, and those that broke a rule. */
  unclaimedKept: string[]
  unclaimedRemoved: string[]
}

/** Sets aside whatever unaccepted work earlier iterations left, sparing what the user has changed since. */
export async function setUnacceptedAside(sandboxed: SandboxedCheckout): Promise<void> {
  const { checkout } = sandboxed
  const state = checkout.state.value
  if (state.kind !== 'unaccepted') return
  if (state.work.dispute !== null) throw new HeldUp(state.work.dispute)
  await takeInUserChanges(sandboxed, await takeSnapshot(sandboxed, 'before'))
  if (checkout.state.value.kind !== 'unaccepted') return
  checkout.state.apply({ type: 'set-aside-asked' })
  await setAside(sandboxed, false)
}

/**
 * Saves everything in the checkout under a ref, then takes the agent's part of it back to the last accepted state.
 * Where that cannot be done the work stays, unaccepted, and the user is asked. `cutOff`: no engine was watching for a while.
 */
export async function setAside(sandboxed: SandboxedCheckout, cutOff: boolean): Promise<void> {
  const { checkout, workspace } = sandboxed
  const state = checkout.state.expect('judged')
  const iteration = checkout.history.require(state.iteration)
  const base = state.accepted.snapshot

  // After a crash in the middle of a rollback, the ref from the first try holds the work.
  const ref = iteration.asideRef ?? asideRef(checkout.home.id, state.iteration)
  const now = await takeSnapshot(sandboxed, 'before-rollback', iteration.asideRef ? undefined : ref)
  if (now.branch !== base.branch && !workspace.isMidOperation()) {
    await keepWork(sandboxed, iteration, null)
    throw new HeldUp(branchSwitched(base.branch, now.branch))
  }
  const rollback = await planRollback(sandboxed, state, iteration, now, cutOff)
  if (typeof rollback === 'string') {
    const dispute = `The work of iteration ${state.iteration} should be rolled back, but ${rollback}. Revert it or keep it, then resume.`
    await keepWork(sandboxed, iteration, dispute)
    throw new HeldUp(dispute)
  }

  for (const number of iterationsOf(state)) checkout.history.update(number, { asideRef: ref })
  const spared = new Set(await changedPaths(checkout, base.tree, rollback.target.tree))
  await checkout.plan.betweenEdits(async () => {
    await workspace.rollBack(now, rollback.target)
    await checkout.plan.restoreAccepted((file) => spared.has(checkout.location.prefix + file))
  })
  if (spared.size > 0) await reopenTasks(sandboxed, state.reopen)

  const account = await describeRollback(checkout, rollback, base, now, ref)
  checkout.services.store.transaction(() => {
    checkout.project.tasks.update(iteration.plan ?? checkout.plan.lastRead(), iteration.taskId, { asideRef: ref })
    checkout.state.apply({ type: 'rolled-back', to: rollback.target })
    if (account.concernsUser) checkout.report(account.text, state.iteration)
    else checkout.warn(account.text)
  })
}

/** Leaves the work in the checkout, unaccepted and with its ticks taken back. */
export async function keepWork(
  sandboxed: SandboxedCheckout,
  iteration: Iteration,
  dispute: string | null,
): Promise<void> {
  const { state } = sandboxed.checkout
  await reopenTasks(sandboxed, state.expect('judged').reopen)
  const snapshot = await takeSnapshot(sandboxed, 'kept')
  const rejected = iteration.verdict === 'rejected'
  state.apply({ type: 'kept', work: { taskId: iteration.taskId, snapshot, rejected, dispute } })
}

/** A string says why there can be none. */
async function planRollback(
  { checkout, workspace }: SandboxedCheckout,
  { accepted, reflogFrom, unclaimed }: StateOfKind<'judged'>,
  { violations }: Iteration,
  now: Snapshot,
  cutOff: boolean,
): Promise<Rollback | string> {
  const { reader } = checkout
  const base = accepted.snapshot
  const blamed = new Set(violations.map(({ file }) => file))
  const [owners, commits] = await Promise.all([
    commitOwners(checkout, base, reflogFrom),
    reader.commitsBetween(base.head, now.head),
  ])
  const { users = [], unsure = [] } = owners ?? {}
  const innocent = users.flatMap(({ id, paths }) => (paths.some((path) => blamed.has(path)) ? [] : id))

  const allStay = commits.length === innocent.length && commits.every((id) => innocent.includes(id))
  const { tip, leftOut } =
    allStay && (await buildsOn(checkout, base.head, now.head))
      ? { tip: now.head, leftOut: [] }
      : await workspace.replay(innocent, base.head, false)
  const usersKept = innocent.filter((id) => !leftOut.includes(id))
  const usersRemoved = [...users.flatMap(({ id }) => (usersKept.includes(id) ? [] : id)), ...unsure]
  const leaving = tip === base.head ? commits : await reader.commitsBetween(tip, now.head)
  if (await reader.anyPushed(leaving)) return 'it has been pushed'
  if (cutOff && (usersRemoved.length > 0 || (!owners && leaving.length > 0)))
    return 'Nightloop was cut off, and cannot tell it from commits of yours'

  const ref = checkpointRef(checkout.home.id, 'rolled-back')
  const unclaimedKept = unclaimed.filter((path) => !blamed.has(path))
  let target = tip === base.head ? base : await workspace.derive(base, tip, null, ref)
  if (unclaimedKept.length > 0)
    target = await workspace.overlay(target, { ...target, tree: now.tree }, unclaimedKept, ref)
  const removed = leaving.filter((id) => !usersKept.includes(id))
  return {
    target,
    removed,
    usersRemoved,
    usersKept,
    unclaimedKept,
    unclaimedRemoved: unclaimed.filter((path) => blamed.has(path)),
  }
}

async function describeRollback(
  checkout: Checkout,
  rollback: Rollback,
  base: Snapshot,
  now: Snapshot,
  ref: string,
): Promise<{ text: string; concernsUser: boolean }> {
  const { target, usersRemoved, usersKept, unclaimedKept, unclaimedRemoved } = rollback
  const name = async (commits: string[]): Promise<string> => listed(await nameCommits(checkout, commits))
  const [undone, uncommitted] = await Promise.all([
    changedPaths(checkout, target.tree, now.tree),
    changedPaths(checkout, now.head, now.tree),
  ])
  const files = undone.filter((path) => uncommitted.includes(path))
  const agents = rollback.removed.filter((id) => !usersRemoved.includes(id))
  const unsaved = (now.leftOut ?? []).filter(
    ({ path, stamp }) => !base.leftOut?.some((old) => old.path === path && old.stamp === stamp),
  )
  const text = sentences(
    `Rolled back iteration ${checkout.state.expect('judged').iteration}.`,
    agents.length > 0 && `Taken off the branch: ${await name(agents)}.`,
    files.length > 0 && `Uncommitted changes taken out: ${listed(files)}.`,
    usersRemoved.length > 0 &&
      `These commits may be yours, and went too because they are mixed up with that work: ${await name(usersRemoved)}. To bring them back: git cherry-pick ${usersRemoved.map((id) => id.slice(0, 7)).join(' ')}`,
    usersKept.length > 0 && `Your commits stay on the branch: ${await name(usersKept)}.`,
    unclaimedKept.length > 0 && `Left in place, since they may be yours: ${listed(unclaimedKept)}.`,
    unsaved.length > 0 && `Left in place, since no checkpoint holds them: ${listed(unsaved.map(({ path }) => path))}.`,
    `All of it is kept under ${ref}. To bring a file back: git restore --source ${ref} FILE`,
  )
  return {
    text,
    concernsUser: usersRemoved.length + usersKept.length + unclaimedKept.length + unclaimedRemoved.length > 0,
  }
}
