import { NightloopError } from '@shared/errors'
import { listed } from '@shared/format'
import { buildsOn } from '../checkout/git-queries'
import { takeSnapshot, type SandboxedCheckout } from '../checkout/sandboxed'
import { planResolver } from './plan-conflicts'
import { copyPlan } from './worktree-plan'

/** Merges a commit of the repository's into a worktree, or changes nothing. The plan's files follow by meaning, later. */
export async function mergeRepositoryInto(sandboxed: SandboxedCheckout, commit: string): Promise<void> {
  const { checkout, workspace } = sandboxed
  const refuse = (files: string[]): void => {
    if (files.length === 0) return
    const message = `${checkout.name} could not be brought up to date, because of its changes to ${listed(files)}.`
    throw new NightloopError('conflict', message)
  }
  const plan = await checkout.plan.require()
  const now = await takeSnapshot(sandboxed, 'before-update')
  const base = now.head && (await checkout.reader.mergeBase(now.head, commit))
  let tip = commit
  if (now.head && base && !(await buildsOn(checkout, now.head, commit))) {
    const resolve = planResolver(checkout, plan, { base, ours: now.head, theirs: commit })
    const { tree, conflicts } = await workspace.mergeTrees(now.head, commit, resolve)
    refuse(conflicts)
    tip = await workspace.makeCommit(tree, [now.head, commit], `Merge ${commit.slice(0, 7)} from the repository`)
  }
  const planFiles = [checkout, checkout.project.main].flatMap((each) =>
    Object.keys(copyPlan(each, plan.file)?.texts ?? {}),
  )
  const skip = new Set(planFiles.map((name) => checkout.location.prefix + name))
  refuse(await workspace.advance(now, tip, (path) => skip.has(path)))
}
