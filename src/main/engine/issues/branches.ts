import { NightloopError } from '@shared/errors'
import type { Iteration } from '@shared/model/iteration'
import { findOrigin, type Transport } from '@main/adapters/git'
import type { Checkout } from '../checkout/checkout'
import type { RunContext } from '../run/context'
import { pinnedRemotes, trustedAddress, userExec } from './forge-access'
import { branchOf, type IssueWork } from './records'

/** Code is sent to, and taken from, only a remote that a token could be sent to. */
export async function transportOf({ checkout, settings, hostEnv, signal }: RunContext): Promise<Transport> {
  const { location } = checkout
  const remote = await findOrigin(location, 'push')
  const exec = userExec(hostEnv)
  await trustedAddress({ remote, pinned: pinnedRemotes(checkout), chosen: settings.forge }, exec)
  return { location, remote, exec, signal }
}

/** Puts the issue's local branch where its next iteration starts. Returns the branch, or why it cannot be used. */
export async function placeBranch(
  { checkout, workspace }: RunContext,
  taskId: string,
  base: string,
): Promise<{ branch: string } | { obstacle: string }> {
  const { issues } = checkout.project
  const work = issues.workOn(taskId)
  const branch = branchOf(taskId, work)
  const start = work.tip ?? base
  const local = await checkout.reader.branchTip(branch)
  if (local === null) await workspace.saveRef(`refs/heads/${branch}`, start)
  else if (local !== start) {
    // They may be the user's, which must not be lost, or an agent's, which must not be pushed.
    if (local !== work.local && !(await checkout.reader.isAncestor(local, start)))
      return { obstacle: `${branch} has commits that Nightloop did not judge. Push them, or rename the branch.` }
    if (!(await workspace.moveBranch(branch, local, start)))
      return {
        obstacle: `${branch} is checked out, and behind its pull request. Pull it, or switch to another branch.`,
      }
  }
  issues.update(taskId, { local: start })
  return { branch }
}

/** Takes in what others have pushed. Where there is unpushed work too, the two stay apart until they are merged. */
export async function withRemoteTip(
  { reader }: Checkout,
  before: IssueWork,
  remote: string | null,
): Promise<IssueWork> {
  // A merge that nobody has worked on is made afresh, since either side may have moved.
  const untouched = before.merge !== null && before.merge.commit === before.tip
  const work = untouched ? { ...before, tip: before.merge?.ours ?? null, merge: null } : before
  const { tip } = work
  const follows = remote !== null && (tip === null || tip === work.remote || (await reader.isAncestor(tip, remote)))
  return { ...work, remote, tip: follows ? remote : tip }
}

/**
 * Starts a merge that an iteration is to finish, so that it is judged on its own changes and not on the other side's.
 * With `always` false, sides that do not conflict are left apart.
 */
export async function withMerge(
  { checkout, workspace }: RunContext,
  work: IssueWork,
  { name, commit: theirs, always }: { name: string; commit: string; always: boolean },
): Promise<IssueWork> {
  const { reader } = checkout
  const ours = work.tip
  if (ours === null || work.merge || [null, theirs].includes(await reader.mergeBase(ours, theirs))) return work
  const { tree, conflicts: files } = await workspace.mergeTrees(ours, theirs, () =>
    Promise.resolve(new Map<string, string>()),
  )
  if (files.length === 0 && !always) return work
  const commit = await workspace.makeCommit(tree, [ours, theirs], `Merge ${name}`)
  return { ...work, tip: commit, merge: { commit, ours, theirs, name, files } }
}

/** Makes one commit of a merge and its resolution, with the tree that was judged, so that no conflict marker is pushed. */
export async function finishMerge(context: RunContext, taskId: string, iterations: Iteration[]): Promise<void> {
  const { checkout, workspace } = context
  const { project, services, reader } = checkout
  const { merge, tip } = project.issues.workOn(taskId)
  if (!merge || tip === null) return
  const commit = await workspace.makeCommit(`${tip}^{tree}`, [merge.ours, merge.theirs], `Merge ${merge.name}`)
  const folded = await reader.commitsBetween(merge.commit, tip)
  services.store.transaction(() => {
    for (const { repoId, iteration, commits } of iterations)
      if (commits.some((id) => folded.includes(id)))
        services.store.iterations.update(repoId, iteration, { commits: [commit] })
    project.issues.update(taskId, { tip: commit, merge: null })
  })
  await placeBranch(context, taskId, commit)
}

/** Review's revert is made on the checkout's branch, where this work is not until it has been merged. */
export function refuseWorkOnIssueBranch({ project }: Checkout, { taskId, after, asideRef }: Iteration): void {
  const work = taskId !== null && asideRef === null && project.issues.workOn(taskId)
  if (!work || work.pull?.state === 'merged' || !after?.branch?.startsWith(branchOf(taskId, { ...work, round: 1 })))
    return
  const remedy = work.pull
    ? `Comment on its pull request, or close it: ${work.pull.url}`
    : 'Reopen its task, with a note.'
  throw new NightloopError('conflict', `That work is on ${after.branch}, not in this checkout. ${remedy}`)
}
