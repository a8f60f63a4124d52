import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Plan } from '@shared/model/plan'
import { addWorktree, type RepoLocation } from '@main/adapters/git'
import { writePlanFiles } from '@main/adapters/plans'
import type { Engine } from '../engine'
import { takeSnapshot, type SandboxedCheckout } from './sandboxed'
import { readProjectPlan } from '../plan/plan-reading'
import { commonPlanOf, copyPlan, planTextsAt } from '../project/worktree-plan'
import type { Checkout } from './checkout'
import { equipWorktree, type SetUpListener } from './equip-worktree'
import { buildsOn } from './git-queries'
import { realFolder } from '../project/real-folder'

const slug = (text: string): string =>
  text
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase()

function folderOf(engine: Engine, parent: Checkout, branch: string): string {
  const name = `${basename(parent.location.topDir)}-${slug(branch.replace(/^nightloop\//, ''))}`
  return join(engine.folders.worktrees, parent.id, name)
}

export function branchFor({ location }: Checkout, plan: Plan): string {
  return plan.branch ?? `nightloop/${slug(location.prefix + plan.file.replace(/\.\w+$/, ''))}`
}

/** Each plan has one worktree, which later runs use again until the user removes it. */
export async function worktreeFor(engine: Engine, parent: Checkout, plan: Plan): Promise<Checkout> {
  const { prefix } = parent.location
  const branch = branchFor(parent, plan)
  const dir = join(folderOf(engine, parent, branch), prefix)
  return existsSync(dir)
    ? (engine.checkouts.at(dir) ?? createWorktree(engine, parent, branch))
    : createWorktree(engine, parent, branch)
}

/** Registers a worktree that is still empty: filling it runs the repository's filters, so that waits for a sandbox. */
export async function createWorktree(engine: Engine, from: Checkout, branch: string): Promise<Checkout> {
  const parent = from.parent ?? from
  const top = folderOf(engine, parent, branch)
  const location = existsSync(top)
    ? earlierLocation(engine, top)
    : await addWorktree(parent.location, top, branch, await acceptedHead(parent))
  const dir = join(top, location.prefix)
  const fresh = !existsSync(dir) || readProjectPlan(dir, null).candidates.length === 0
  await mkdir(dir, { recursive: true })
  const checkout = await engine.checkouts.register(dir, location, { parentId: parent.id, demo: parent.record.demo })
  if (fresh) checkout.facts.update({ needsSetUp: true })
  return checkout
}

/** A worktree that was taken off the list is still on disk, and git's folders for it were pinned when it was made. */
function earlierLocation(engine: Engine, top: string): RepoLocation {
  const record = engine.store.repos.all().find(({ location }) => location.topDir === realFolder(top))
  if (!record)
    throw new NightloopError('conflict', `${top} is in the way of the new worktree. Move it, or choose another branch.`)
  return record.location
}

/**
 * Makes a worktree as runnable as the user's checkout. It can be called before every iteration: where nothing has
 * changed it only looks at a few files' times. It does nothing to the checkout itself.
 */
export async function setUpWorktree(
  sandboxed: SandboxedCheckout & { activity?: { show(activity: string): void } },
  signal: AbortSignal,
  listener: SetUpListener = {
    doing: (activity) => sandboxed.activity?.show(activity),
    problem: (text) => sandboxed.checkout.report(text),
  },
): Promise<void> {
  const { checkout, workspace } = sandboxed
  const { parent } = checkout
  const isNew = checkout.facts.value.needsSetUp
  if (parent || isNew) await workspace.checkOut()
  if (parent && isNew) await givePlan(sandboxed, parent)
  if (parent) await equipWorktree(sandboxed, parent, signal, listener)
  if (isNew) checkout.facts.update({ needsSetUp: false })
}

/** The plan as it stands in the repository, committed or not. */
async function givePlan({ checkout, settings }: SandboxedCheckout, parent: Checkout): Promise<void> {
  const source = copyPlan(parent, settings.plan)
  const hasOwnWork = !(await buildsOn(checkout, (await checkout.reader.head()).head, await acceptedHead(parent)))
  if (source && !(hasOwnWork && (await checkout.plan.refresh()).plan)) {
    await writePlanFiles(checkout.path, source.texts)
    commonPlanOf(checkout).save(source.texts)
  }
  await checkout.plan.refresh()
  if (!commonPlanOf(checkout).load()) await rememberFork(checkout, parent)
}

/** Without any work of an agent's that has not been accepted. */
export async function acceptedHead(checkout: Checkout): Promise<string | null> {
  const state = checkout.state.value
  return state.kind === 'clean' ? (await checkout.reader.head()).head : state.accepted.snapshot.head
}

/** For a branch that had a plan of its own already: what it shares with the project's is the plan where it forked. */
async function rememberFork(worktree: Checkout, parent: Checkout): Promise<void> {
  const plan = worktree.plan.shown
  const [ours, theirs] = await Promise.all([worktree.reader.head(), parent.reader.head()])
  const fork = ours.head && theirs.head && (await worktree.reader.mergeBase(ours.head, theirs.head))
  if (plan && fork) commonPlanOf(worktree).save(await planTextsAt(worktree, fork, plan))
}

/** Moves a worktree that has no work of its own, or whose work has been merged, on to the repository's latest commit. */
export async function catchUp(sandboxed: SandboxedCheckout): Promise<void> {
  const { checkout, workspace } = sandboxed
  if (!checkout.parent || checkout.state.value.kind !== 'clean') return
  const [{ head }, latest] = await Promise.all([checkout.reader.head(), acceptedHead(checkout.parent)])
  if (latest === null || head === latest || !(await buildsOn(checkout, head, latest))) return
  const { file } = await checkout.plan.require()
  // The plan's files follow by meaning, before the first iteration.
  const planFiles = [checkout, checkout.parent].flatMap((each) => Object.keys(copyPlan(each, file)?.texts ?? {}))
  const skip = new Set(planFiles.map((name) => checkout.location.prefix + name))
  const inTheWay = await workspace.advance(await takeSnapshot(sandboxed, 'before-update'), latest, (path) =>
    skip.has(path),
  )
  if (inTheWay.length === 0)
    checkout.say('Git', `Moved on to ${latest.slice(0, 7)}, the repository’s latest commit.`, 'dim')
}
