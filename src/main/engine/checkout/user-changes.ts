import { listed } from '@shared/format'
import type { Snapshot } from '@shared/model/iteration'
import { reflogEnd } from '@main/adapters/git'
import { sameContent, type StateOfKind } from '@main/rules/checkout-state'
import { backUpAccepted, ensureObjects } from './backups'
import { bookkeepingOf, buildsOn, changedPaths, nameCommits } from './git-queries'
import { HeldUp } from './held-up'
import { commitOwners } from './ownership'
import { asideRef, checkpointRef } from './refs'
import type { SandboxedCheckout } from './sandboxed'

/**
 * With unaccepted work in the checkout, adds to the accepted state only what the user has done since.
 * Where the user has removed that work, the checkout is clean afterwards. Throws `HeldUp` where they have rewritten it.
 */
export async function takeInUserChanges(sandboxed: SandboxedCheckout, now: Snapshot): Promise<void> {
  const { checkout } = sandboxed
  const state = checkout.state.value
  if (state.kind !== 'unaccepted') return
  const base = state.accepted.snapshot
  const left = state.work.snapshot
  const intact = (await ensureObjects(checkout, base)) && (await checkout.reader.hasObject(left.commit))
  if (!intact) return checkout.state.apply({ type: 'released' })

  if (left.branch !== base.branch && now.branch === base.branch) {
    // It is back on the branch that it left during the iteration. Nobody saw who changed the files in between.
    const unclaimed = await changedPaths(checkout, now.head, now.tree)
    checkout.state.apply({ type: 'user-worked', base, work: { snapshot: now, unclaimed } })
  } else if (left.branch === base.branch && (await buildsOn(checkout, left.head, now.head))) {
    if (now.branch !== base.branch) await clearBranch(sandboxed, state)
    await addToAccepted(sandboxed, state, now)
  } else {
    if (now.branch !== base.branch) await clearBranch(sandboxed, state)
    else if (await stillHoldsWork(sandboxed, state, now)) return askAboutRewrite(sandboxed, state, now)
    return checkout.state.apply({ type: 'released' })
  }
  if (sameContent(checkout.state.expect('unaccepted').accepted.snapshot, now))
    checkout.state.apply({ type: 'released' })
}

async function stillHoldsWork(
  { checkout, workspace }: SandboxedCheckout,
  { accepted, work }: StateOfKind<'unaccepted'>,
  now: Snapshot,
): Promise<boolean> {
  const skip = bookkeepingOf(checkout, [checkout.plan.shown])
  const change = { from: accepted.snapshot.tree, to: work.snapshot.tree, skip }
  const [paths, missing] = await Promise.all([
    changedPaths(checkout, change.from, change.to),
    workspace.missingFrom(now.tree, change),
  ])
  return paths.some((path) => !skip(path) && !missing.includes(path))
}

/** After a rebase or an amend, the agent's commits can no longer be told from the user's. */
function askAboutRewrite(
  { checkout }: SandboxedCheckout,
  { accepted, work }: StateOfKind<'unaccepted'>,
  now: Snapshot,
): never {
  const dispute = `The work of iteration ${work.iterations.at(-1)} was ${work.rejected ? 'rejected' : 'never accepted'}, and is now part of commits that you have rewritten. Revert it or keep it, then resume.`
  checkout.state.apply({ type: 'user-worked', base: accepted.snapshot, work: { snapshot: now, dispute } })
  throw new HeldUp(dispute)
}

/** The user's commits are copied onto the accepted head, as a rollback would leave them. The branch keeps the originals. */
async function addToAccepted(
  { checkout, workspace }: SandboxedCheckout,
  { accepted, work }: StateOfKind<'unaccepted'>,
  now: Snapshot,
): Promise<void> {
  const left = work.snapshot
  if (sameContent(left, now) && left.branch === now.branch) {
    return checkout.state.apply({ type: 'user-worked', base: accepted.snapshot, work: { snapshot: now } })
  }
  const { tip } = await workspace.replay(
    await checkout.reader.commitsBetween(left.head, now.head),
    accepted.snapshot.head,
    true,
  )
  const start = { ...accepted.snapshot, branch: now.branch, leftOut: now.leftOut }
  const base = await workspace.derive(
    start,
    tip,
    { from: left.tree, to: now.tree },
    checkpointRef(checkout.home.id, 'accepted'),
  )
  await backUpAccepted(checkout, base, true)

  const usersFiles = new Set(await changedPaths(checkout, left.tree, now.tree))
  await checkout.plan.betweenEdits(async () => {
    await checkout.plan.refresh()
    checkout.plan.acceptFiles((file) => usersFiles.has(checkout.location.prefix + file))
  })
  const reflogFrom = left.branch === now.branch ? work.reflogFrom : reflogEnd(checkout.location, now.branch)
  checkout.state.apply({ type: 'user-worked', base, work: { snapshot: now, reflogFrom } })
}

/** The checkout has left a branch. Nothing would ever judge the agent's commits there, so they are set aside. */
async function clearBranch(
  { checkout, workspace }: SandboxedCheckout,
  { accepted, work }: StateOfKind<'unaccepted'>,
): Promise<void> {
  const { reader } = checkout
  const { branch, head } = accepted.snapshot
  const now = branch === null ? null : await reader.branchTip(branch)
  if (branch === null || head === null || now === null) return
  const owners = await commitOwners(checkout, accepted.snapshot, work.reflogFrom)
  const users = owners?.users.map(({ id }) => id) ?? []
  const agents = (await reader.commitsBetween(head, now)).filter((id) => !users.includes(id))
  if (agents.length === 0) return

  const iteration = work.iterations.at(-1) ?? 0
  const named = `${branch} held work of iteration ${iteration} that was not accepted: ${listed(await nameCommits(checkout, agents))}.`
  const ref = asideRef(checkout.home.id, iteration)
  await workspace.saveRef(ref, now)
  const onlyAgents = owners !== null && users.length === 0 && !(await reader.anyPushed(agents))
  const moved = onlyAgents && (await workspace.moveBranch(branch, now, head))
  const outcome = moved
    ? `It was taken off that branch, and is kept under ${ref}.`
    : 'It is still there. Revert it or keep it.'
  checkout.report(`${named} ${outcome}`, iteration)
}
