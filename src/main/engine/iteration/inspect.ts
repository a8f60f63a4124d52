import { isClean, type CheckResult, type Finding, type Iteration, type Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import { comparePlans, inspectWork } from '@main/adapters/checks'
import { currentBranch, type FileChange } from '@main/adapters/git'
import { ensureObjects } from '../checkout/backups'
import type { Checkout } from '../checkout/checkout'
import { checkCommands } from '../checkout/checks'
import { bookkeepingOf, changedPaths, pathsOf } from '../checkout/git-queries'
import { changedUnwatched, commitOwners } from '../checkout/ownership'
import { takeSnapshot } from '../checkout/sandboxed'
import { alsoAssigned } from '../project/situation'
import { inspectMerge, tickedByTag } from '../issues/judging'
import type { RunContext } from '../run/context'
import { guardUsersWork } from './guard-users-work'
import { newHazards } from './hazards'
import { findUncommittable } from './uncommittable'

/** What an iteration did, from git and the plan alone. */
export interface Inspection extends Awaited<ReturnType<typeof inspectWork>> {
  base: Snapshot
  after: Snapshot
  /** No engine was watching for part of the time. */
  cutOff: boolean
  /** The accepted plan, and the plan now where it can be read. */
  planBefore: Plan
  planAfter: Plan | null
  ticked: string[]
  /** The agent's, and those that the user made meanwhile. */
  commits: string[]
  userCommits: string[]
  /** The agent's work since the last accepted state, and in this iteration alone. Neither has bookkeeping. */
  changes: FileChange[]
  ownChanges: FileChange[]
  /** Uncommitted files that may be the user's, and files that the user saved through Nightloop. */
  unclaimed: string[]
  savedByUser: string[]
  /** What keeps the work from being committed. The next attempt can mend these. */
  uncommittable: Finding[]
  /** The checks whose failure is excused, where those are not the ones that fail at the last accepted state. */
  failedBefore?: string[]
  /** The output of the commit hook that is among them. */
  hookRefusal?: CheckResult
}

/** Puts back the user's edits to the plan that the agent overwrote, then looks at the checkout. */
export async function inspectIteration(context: RunContext, iteration: Iteration, cutOff = false): Promise<Inspection> {
  const { checkout } = context
  context.activity.show('Looking at the work')
  const restored = await checkout.plan.restoreUserEdits()
  if (restored.length > 0) {
    checkout.report(
      `The agent wrote over your edits to ${restored.join(', ')}. They have been put back.`,
      iteration.iteration,
    )
  }
  checkout.project.steering.readFiles('after-iteration')
  // A lane is nobody's but the agent's, so a branch that it made there is no reason to ask the user.
  if (checkout.lane && currentBranch(checkout.location) !== null) await context.workspace.detach()
  const [after] = await Promise.all([
    takeSnapshot(context, 'after'),
    // Only uncommitted work has a back-up to bring back.
    isClean(iteration.base) || ensureObjects(checkout, iteration.base),
  ])
  const unclaimed = await unclaimedFiles(checkout, iteration, after, cutOff)
  return inspectSnapshot(context, iteration, { after, unclaimed, cutOff })
}

export async function inspectSnapshot(
  context: RunContext,
  iteration: Iteration,
  { after, unclaimed, cutOff }: Pick<Inspection, 'after' | 'unclaimed' | 'cutOff'>,
): Promise<Inspection> {
  const { checkout, settings } = context
  const { reader, location } = checkout
  const { base, before, taskId } = iteration
  const { reading, accepted } = await checkout.plan.betweenEdits(async () => ({
    reading: await checkout.plan.refresh(),
    accepted: checkout.plan.accepted.value,
  }))
  const planBefore = accepted.plan ?? checkout.plan.lastRead()

  const [everything, own, commits, owners, savedByUser] = await Promise.all([
    reader.changes(base.tree, after.tree),
    base.tree === before.tree ? null : reader.changes(before.tree, after.tree),
    reader.commitsBetween(before.head, after.head),
    commitOwners(checkout, base, checkout.state.expect('running').reflogFrom),
    stillAsSaved(checkout, after),
  ])
  const users = owners?.users ?? []
  const userCommits = users.map(({ id }) => id)
  const notWork = new Set([...savedByUser, ...(await stillAsCommitted(checkout, users, commits, after))])
  const isBookkeeping = bookkeepingOf(checkout, [planBefore, reading.plan])
  const isWork = ({ path, oldPath }: FileChange): boolean =>
    !notWork.has(path) && !(isBookkeeping(path) && isBookkeeping(oldPath))
  const changes = everything.filter(isWork)

  const merge = await inspectMerge(checkout, iteration, after)
  const compared =
    reading.plan?.format === 'issues'
      ? tickedByTag(reading.plan, iteration)
      : comparePlans({
          before: planBefore,
          after: reading.problem ? { problem: reading.problem } : { plan: reading.plan },
          taskId,
          alsoAssigned: alsoAssigned(checkout, settings, planBefore, taskId).map(({ id }) => id),
          prefix: location.prefix,
        })
  const [work, guarded, uncommittable, hazards] = await Promise.all([
    inspectWork({
      reader,
      before: base.tree,
      after: after.tree,
      changes: everything.filter(({ path }) => !savedByUser.includes(path)),
      isBookkeeping,
      prefix: location.prefix,
      checks: checkCommands(checkout, settings),
      protect: settings.protect,
      allowTestChanges: settings.allowTestChanges || checkout.project.tasks.get(planBefore, taskId).allowTestChanges,
    }),
    guardUsersWork(context, iteration, { after, planBefore, changes, users, unclaimed }),
    findUncommittable(
      checkout,
      base,
      after,
      pathsOf(everything).filter((path) => !unclaimed.includes(path)),
    ),
    newHazards(checkout, after, iteration.iteration),
  ])
  return {
    ...work,
    base,
    after,
    cutOff,
    planBefore,
    planAfter: reading.plan,
    ticked: compared.ticked,
    commits: commits.filter((id) => !userCommits.includes(id)),
    userCommits,
    changes,
    ownChanges: (own ?? everything).filter(isWork),
    unclaimed,
    savedByUser,
    uncommittable: [...uncommittable, ...(merge?.unresolved ?? [])],
    failedBefore: merge?.failedBefore,
    violations: [...compared.violations, ...work.violations, ...guarded.violations],
    flags: [...compared.flags, ...work.flags, ...guarded.flags, ...hazards],
  }
}

/** A file stops being in doubt once a watched agent has changed it. */
async function unclaimedFiles(
  checkout: Checkout,
  { iteration, before }: Iteration,
  after: Snapshot,
  cutOff: boolean,
): Promise<string[]> {
  const earlier = checkout.state.expect('running').earlier?.unclaimed ?? []
  const changed = earlier.length === 0 ? [] : await changedPaths(checkout, before.tree, after.tree)
  const unwatched = cutOff ? await changedUnwatched(checkout, iteration, before, after) : []
  return [...new Set([...earlier.filter((path) => !changed.includes(path)), ...unwatched])]
}

/** The files that the user saved through Nightloop and that nobody has changed since. */
async function stillAsSaved(checkout: Checkout, snapshot: Snapshot): Promise<string[]> {
  const { savedByUser, texts } = checkout.plan.accepted.value
  const { prefix } = checkout.location
  const found = await checkout.reader.readFiles(
    snapshot.tree,
    savedByUser.map((file) => prefix + file),
  )
  const plain = (text: string | null | undefined): string | undefined => text?.replace(/^\uFEFF|\r(?=\n)/g, '')
  return savedByUser
    .filter((file) => plain(found.get(prefix + file)) === plain(texts[file]))
    .map((file) => prefix + file)
}

/** The files that only the user's commits have changed. */
async function stillAsCommitted(
  checkout: Checkout,
  users: { id: string; paths: string[] }[],
  commits: string[],
  after: Snapshot,
): Promise<string[]> {
  if (users.length === 0) return []
  const others = new Set(await changedPaths(checkout, after.head, after.tree))
  for (const { id, parent } of await checkout.reader.describe(commits)) {
    if (users.some((commit) => commit.id === id)) continue
    for (const path of await changedPaths(checkout, parent, id)) others.add(path)
  }
  return users.flatMap(({ paths }) => paths).filter((path) => !others.has(path))
}
