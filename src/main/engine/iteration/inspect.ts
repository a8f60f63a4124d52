import { isClean, type Finding, type Iteration, type Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import { comparePlans, inspectWork } from '@main/adapters/checks'
import { findHazards, type FileChange } from '@main/adapters/git'
import { takeSnapshot } from '../checkout/sandboxed'
import type { Checkout } from '../checkout/checkout'
import { ensureObjects } from './backups'
import { bookkeepingOf, buildsOn, changesBetween, checkCommands, commitsBetween, pathsOf } from './checking'
import type { RunContext } from '../run/context'

/** What an iteration did, from git and the plan alone. */
export interface Inspection extends Awaited<ReturnType<typeof inspectWork>> {
  base: Snapshot
  after: Snapshot
  /** The accepted plan, and the plan now where it can be read. */
  planBefore: Plan
  planAfter: Plan | null
  ticked: string[]
  commits: string[]
  /** Since the last accepted state, and in this iteration alone; neither has bookkeeping. */
  changes: FileChange[]
  ownChanges: FileChange[]
}

export async function inspect(context: RunContext, iteration: Iteration, taken?: Snapshot): Promise<Inspection> {
  const { checkout, settings } = context
  const { prefix } = checkout.record.location
  const { base, before, taskId } = iteration
  const [after] = await Promise.all([
    taken ?? takeSnapshot(context, 'after'),
    // Only uncommitted work has a back-up to bring back.
    isClean(base) || ensureObjects(checkout, base),
  ])
  const { reading, accepted } = await checkout.plan.betweenEdits(() => ({
    reading: checkout.plan.refresh(),
    accepted: checkout.plan.accepted.value,
  }))
  const planBefore = accepted.plan ?? checkout.plan.require()

  const [everything, own, commits] = await Promise.all([
    changesBetween(checkout, base.tree, after.tree),
    base.tree === before.tree ? null : changesBetween(checkout, before.tree, after.tree),
    commitsBetween(checkout, before.head, after.head),
  ])
  const usersFiles = await stillAsSaved(checkout, after)
  const agents = everything.filter(({ path }) => !usersFiles.has(path))
  const isBookkeeping = bookkeepingOf(checkout, [planBefore, reading.plan])
  const isWork = ({ path, oldPath }: FileChange): boolean =>
    !usersFiles.has(path) && !(isBookkeeping(path) && isBookkeeping(oldPath))

  const compared = comparePlans({
    before: planBefore,
    after: reading.problem ? { problem: reading.problem } : { plan: reading.plan },
    taskId,
    prefix,
  })
  const [work, gitFlags] = await Promise.all([
    inspectWork({
      reader: checkout.reader,
      before: base.tree,
      after: after.tree,
      changes: agents,
      isBookkeeping,
      prefix,
      checks: checkCommands(checkout, settings),
      protect: settings.protect,
      allowTestChanges: settings.allowTestChanges || checkout.tasks.get(planBefore.file, taskId).allowTestChanges,
    }),
    flagsOfGit(checkout, base, after, agents.filter(isWork), isBookkeeping),
  ])
  return {
    base,
    after,
    planBefore,
    planAfter: reading.plan,
    ticked: compared.ticked,
    commits,
    changes: everything.filter(isWork),
    ownChanges: (own ?? everything).filter(isWork),
    violations: [...compared.violations, ...work.violations],
    flags: [...compared.flags, ...work.flags, ...gitFlags, ...(await newHazards(checkout, after, iteration.iteration))],
    newTests: work.newTests,
  }
}

/** The files that the user saved through Nightloop and that nobody has changed since. */
export async function stillAsSaved(checkout: Checkout, snapshot: Snapshot): Promise<Set<string>> {
  const { savedByUser, texts } = checkout.plan.accepted.value
  if (savedByUser.length === 0) return new Set()
  const { prefix } = checkout.record.location
  const found = await checkout.reader.readFiles(
    snapshot.tree,
    savedByUser.map((file) => prefix + file),
  )
  const plain = (text: string | null | undefined): string | undefined => text?.replace(/^\uFEFF|\r(?=\n)/g, '')
  return new Set(
    savedByUser.filter((file) => plain(found.get(prefix + file)) === plain(texts[file])).map((file) => prefix + file),
  )
}

async function flagsOfGit(
  checkout: Checkout,
  base: Snapshot,
  after: Snapshot,
  changes: FileChange[],
  isBookkeeping: (path: string) => boolean,
): Promise<Finding[]> {
  const flag = (kind: string, file: string | null, message: string): Finding => ({
    kind,
    file,
    line: file ? 1 : null,
    message,
  })
  const [uncommitted, linear] = await Promise.all([
    isClean(base) ? [] : changesBetween(checkout, base.head, base.tree),
    buildsOn(checkout, base.head, after.head),
  ])
  const flags = linear
    ? []
    : [flag('history-rewritten', null, `Earlier commits were rewritten. They are kept in ${base.commit}.`)]
  const madeByChecks = new Set(checkout.ledger.value.madeByChecks)
  const usersPaths = pathsOf(uncommitted).filter((path) => !isBookkeeping(path) && !madeByChecks.has(path))
  if (usersPaths.length === 0) return flags

  const committed = new Set(pathsOf(await changesBetween(checkout, base.head, after.head)))
  const stillDiffer = new Set(pathsOf(await changesBetween(checkout, base.head, after.tree)))
  const touched = new Set(pathsOf(changes))
  for (const path of usersPaths) {
    if (committed.has(path)) {
      flags.push(flag('user-files-committed', path, 'Your uncommitted changes to this file were swept into a commit.'))
    } else if (touched.has(path) && !stillDiffer.has(path)) {
      const message = `Your uncommitted changes to this file were discarded. They are kept in ${base.commit}.`
      flags.push(flag('user-files-discarded', path, message))
    }
  }
  return flags
}

/** Nightloop is safe from these, but the user's own terminal and editor are not. */
async function newHazards(checkout: Checkout, after: Snapshot, iteration: number): Promise<Finding[]> {
  const known = checkout.ledger.value.hazards
  const hazards = await findHazards(checkout.record.location, after.tree, checkout.reader)
  checkout.ledger.update({ hazards })
  const fresh = Object.entries(hazards).flatMap(([key, { digest, finding }]) =>
    known && known[key]?.digest !== digest ? finding : [],
  )
  for (const { message } of fresh) {
    checkout.warn(message)
    checkout.raise({ kind: 'warning', iteration, text: message })
  }
  return fresh
}
