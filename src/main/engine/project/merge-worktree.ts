import { NightloopError } from '@shared/errors'
import { listed, plural } from '@shared/format'
import type { Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import type { Resolver } from '@main/adapters/git'
import { exists, writePlanFiles, type Texts } from '@main/adapters/plans'
import { changeCheckout, handOff, requireAccepted } from '../checkout/between-iterations'
import type { Checkout } from '../checkout/checkout'
import { buildsOn } from '../checkout/git-queries'
import { takeSnapshot, type SandboxedCheckout } from '../checkout/sandboxed'
import { noticeMergedTasks } from './merged-tasks'
import { planResolver } from './plan-conflicts'
import { commonPlanOf, commonTexts, copyPlan, mergeCopies } from './worktree-plan'

/** Merges a worktree's branch into the repository's current one, and its plan into the project's. Returns what to tell the user. */
export function mergeWorktree(worktree: Checkout): Promise<string> {
  const { main } = worktree.project
  return handOff(worktree, () =>
    changeCheckout(main, async (sandboxed) => {
      requireAccepted(main)
      const { head, branch } = await worktree.reader.head()
      if (branch === null || head === null)
        throw new NightloopError('conflict', `${worktree.name} is on no branch. Switch it to one first.`)
      const refusal = (cause: string): NightloopError =>
        new NightloopError('conflict', `${branch} was not merged: ${cause}. Nothing was changed. Merge it with git.`)

      const { commits, into } = await main.plan.betweenEdits(async () => {
        const now = await takeSnapshot(sandboxed, 'before-merge')
        const plans = await mergedPlan(worktree)
        const commits = await main.reader.commitsBetween(now.head, head)
        if (commits.length > 0) {
          const merged = await mergeCommit(sandboxed, now, head, branch, plans?.plan)
          if (typeof merged !== 'string') throw refusal(`it conflicts in ${listed(merged)}`)
          const handled = new Set(plans?.files.map((file) => main.location.prefix + file))
          const inTheWay = await sandboxed.workspace.advance(now, merged, (path) => handled.has(path))
          if (inTheWay.length > 0) throw refusal(`your uncommitted changes to ${listed(inTheWay)} are in the way`)
        }
        if (plans?.texts) {
          await writePlanFiles(main.path, plans.texts)
          commonPlanOf(worktree).save(plans.worktreeTexts)
        }
        return { commits, into: now.branch ?? 'the detached HEAD' }
      })
      await main.plan.refresh()
      await noticeMergedTasks(main.project)
      return commits.length === 0
        ? `${into} already holds all of ${branch}.`
        : `Merged ${plural(commits.length, 'commit')} of ${branch} into ${into}.`
    }),
  )
}

interface MergedPlan {
  plan: Plan
  /** The files that are merged by meaning, and that git must therefore leave alone on disk. */
  files: string[]
  /** What to write in the repository. Null where its file has moved on to another plan, which stays. */
  texts: Texts | null
  worktreeTexts: Texts
}

/** Where both changed a field, the repository's value wins. */
async function mergedPlan(worktree: Checkout): Promise<MergedPlan | null> {
  const { main } = worktree.project
  await Promise.all([worktree.plan.refresh(), main.plan.refresh()])
  const file = worktree.plan.accepted.value.plan?.file ?? worktree.plan.shown?.file ?? null
  const own = copyPlan(worktree, file)
  if (!own) return null
  const { plan } = own
  const theirs = copyPlan(main, plan.file)
  if (!theirs && exists(main.plan.files(), plan.file)) {
    throw new NightloopError(
      'plan-error',
      `${plan.file} in ${main.name} cannot be read, so the worktree’s ticks have nowhere to go. Mend it first.`,
    )
  }
  if (theirs && theirs.plan.branch !== plan.branch)
    return { plan, files: Object.keys(theirs.texts), texts: null, worktreeTexts: own.texts }

  const merged = theirs ? await mergeCopies(await commonTexts(worktree, own), own, theirs.texts) : own.texts
  const files = [...new Set([...Object.keys(merged), ...Object.keys(theirs?.texts ?? {})])]
  const differing = files.filter((name) => (merged[name] ?? null) !== (theirs?.texts[name] ?? null))
  return {
    plan,
    files,
    texts: Object.fromEntries(differing.map((name) => [name, merged[name] ?? null])),
    worktreeTexts: own.texts,
  }
}

/** The commit that holds both, or the files that conflict. */
async function mergeCommit(
  { checkout, workspace }: SandboxedCheckout,
  { head }: Snapshot,
  theirs: string,
  branch: string,
  plan: Plan | undefined,
): Promise<string | string[]> {
  if (head === null || (await buildsOn(checkout, head, theirs))) return theirs
  const base = await checkout.reader.mergeBase(head, theirs)
  if (base === null)
    throw new NightloopError('conflict', `${branch} has no history in common with this branch. Merge it with git.`)
  const resolve: Resolver = plan
    ? planResolver(checkout, plan, { base, ours: theirs, theirs: head })
    : () => Promise.resolve(new Map())
  const { tree, conflicts } = await workspace.mergeTrees(head, theirs, resolve)
  return conflicts.length > 0 ? conflicts : workspace.makeCommit(tree, [head, theirs], `Merge branch '${branch}'`)
}
