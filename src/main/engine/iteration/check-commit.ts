import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { listed } from '@shared/format'
import { isClean, type Finding } from '@shared/model/iteration'
import { ScratchCheckout } from '@main/adapters/checks/proof/scratch-checkout'
import { failingChecks, listChecks } from '@main/rules/verdict'
import { runChecksInSandbox, touchedByChecks } from '../checkout/checks'
import { changedPaths, pathsOf, planFilesOf } from '../checkout/git-queries'
import { checkpointRef } from '../checkout/refs'
import type { RunContext } from '../run/context'
import type { Inspection } from './inspect'
import { newlyLeftOut } from './uncommittable'

export interface CommitCheck {
  /** Why the passing checks say nothing about the commit. */
  notInCommit: string | null
  flags: Finding[]
}

/** The checks ran in the work tree. Where that holds more than the commit, they are run on a copy of the commit too. */
export async function checkCommit(context: RunContext, found: Inspection, commands: string[]): Promise<CommitCheck> {
  const { checkout, workspace } = context
  const { base, after } = found
  const isPlanFile = planFilesOf(checkout, [found.planBefore, found.planAfter])
  const ofChecks = new Set(touchedByChecks(checkout))
  const uncommitted = isClean(after) ? [] : await changedPaths(checkout, after.head, after.tree)
  const extra = uncommitted.filter((path) => !isPlanFile(path) && !ofChecks.has(path))
  const large = newlyLeftOut(base, after).flatMap(({ path, why }) => (why === 'large' ? path : []))
  if (extra.length + large.length === 0) return { notInCommit: null, flags: [] }

  const work = new Set(pathsOf(found.changes))
  const stranded = extra.filter((path) => work.has(path) && !found.unclaimed.includes(path))
  if (stranded.length > 0) {
    return {
      notInCommit: `The work in ${listed(stranded)} is not committed, since it is mixed with your uncommitted changes.`,
      flags: [],
    }
  }

  const committed = await workspace.overlay(
    after,
    { ...after, tree: after.head ?? after.tree },
    extra,
    checkpointRef(checkout.home.id, 'commit'),
  )
  const failing = failingChecks(await checkCopy(context, committed.tree, commands))
  if (failing.length === 0) return { notInCommit: null, flags: [] }

  const names = listed([...extra, ...large])
  // A check may fail in any copy, for want of something that git ignores. That says nothing about the commit.
  const copyWorks =
    large.length > 0 ||
    failingChecks(
      await checkCopy(
        context,
        after.tree,
        failing.map(({ command }) => command),
      ),
    ).length === 0
  if (copyWorks)
    return { notInCommit: `${listChecks(failing)} passes only with what is uncommitted: ${names}.`, flags: [] }
  const message = `${listChecks(failing)} cannot run in a copy of the project, so it ran only beside uncommitted changes: ${names}.`
  return { notInCommit: null, flags: [{ kind: 'checked-with-uncommitted', file: null, line: null, message }] }
}

/** Runs checks on a tree, in a scratch folder that borrows the checkout's installed packages. */
async function checkCopy(context: RunContext, tree: string, commands: string[]): ReturnType<typeof runChecksInSandbox> {
  const { checkout, session, workspace } = context
  const { topDir, prefix } = checkout.location
  const dir = await realpath(await mkdtemp(join(session.tmpDir, 'copy-')))
  try {
    const [files] = await Promise.all([checkout.reader.listFiles(tree), workspace.exportTree(tree, dir)])
    const packages = files.filter((file) => posix.basename(file) === 'package.json').map((file) => posix.dirname(file))
    await new ScratchCheckout(dir, topDir).linkDependencies([...new Set(['.', posix.normalize(prefix), ...packages])])
    return await runChecksInSandbox(context, commands, 'Checking the commit alone', join(dir, prefix))
  } finally {
    await rm(dir, { recursive: true, force: true })
  }
}
