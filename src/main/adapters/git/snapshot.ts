import { utimes, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { MAX_SNAPSHOT_FILE_BYTES, type Snapshot } from '@shared/model/iteration'
import { isUnder } from '../process/paths'
import { readPlainFile, type PlainFile } from '../process/plain-file'
import type { WorkTree, Scratch } from './work-tree'
import { gitFailure } from './failures'
import { asInput, FATAL, toRaw, type Git } from './git'
import { readHead } from './head'
import { OWN_IDENTITY } from './identity'
import type { OuterRules } from './ignore-rules'
import { describeLeftOut, withoutCaches } from './left-out'
import { listFiles, parseListing } from './listing'
import { planFilesOnDisk, untrackedPlanFiles } from './plan-files'
import { editTree } from './tree-edits'
import { differences } from './trees'
import { addFiles, isNested, markNested, sizeOf, untrackedFlags } from './untracked'

/** A snapshot, with what it takes to tell later that the checkout is still so. Kept in memory, out of an agent's reach. */
export interface Look {
  snapshot: Snapshot
  realIndex: PlainFile | null
  /** Has every file of the snapshot, with its times. Null where it would not show every change. */
  fullIndex: PlainFile | null
  planOnDisk: string[]
}

export function takeSnapshot(workTree: WorkTree, outer: OuterRules, ref: string, alsoIgnored: string[]): Promise<Look> {
  return workTree.withScratch(async (scratch) => {
    const { git } = scratch
    const realIndex = readIndex(workTree)
    if (realIndex) await useIndex(scratch, realIndex)
    const flags = await untrackedFlags(scratch, outer)
    const planOnDisk = planFilesOnDisk(workTree, alsoIgnored)
    const [{ head, branch, headTree }, index, lines] = await Promise.all([
      readHead(git, workTree.location),
      stagedTree(git),
      listFiles(git, realIndex, ['--stage', '--cached', '--modified'], flags),
    ])
    const { untracked, unlisted, ...tracked } = parseListing(workTree, outer, lines, planOnDisk)
    const planFiles = unlisted.size === 0 ? [] : await untrackedPlanFiles(workTree, git, alsoIgnored)
    for (const path of planFiles) unlisted.delete(path)
    const nested = untracked.filter(isNested).map((path) => path.slice(0, -1))
    const { files, caches } = withoutCaches(
      untracked.filter((path) => !isNested(path)),
      alsoIgnored.map(toRaw),
    )
    const candidates = [...new Set([...tracked.changed, ...files, ...planFiles])]
    const large = new Set(candidates.filter((path) => (sizeOf(workTree, path) ?? 0) > MAX_SNAPSHOT_FILE_BYTES))

    await clearBit(git, '--no-assume-unchanged', tracked.assumedUnchanged)
    await clearBit(git, '--no-skip-worktree', tracked.skipped)
    await markNested(git, nested)
    const refused = await addFiles(
      git,
      candidates.filter((path) => !large.has(path)),
    )
    const tree = index !== null && candidates.length + nested.length === 0 ? index : await git.text(['write-tree'])

    const repositories = [...nested, ...tracked.submodules]
    const leftOut = await describeLeftOut(workTree, { large: [...large], refused, caches, repositories })
    // A tracked file that is also ignored could come back unseen.
    const lostFiles = tracked.changed.some((path) => sizeOf(workTree, path) === null)
    const showsAll = !outer.sparse && !lostFiles && leftOut.length + repositories.length + unlisted.size === 0
    const fullIndex = showsAll ? readPlainFile(scratch.indexFile) : null
    const state = { head, branch, tree, index, ...(leftOut.length > 0 && { leftOut }) }
    const clean = head !== null && tree === headTree && index === headTree
    const snapshot = await keep(git, state, clean ? head : await commitState(git, state, index === headTree), ref)
    return { snapshot, realIndex, fullIndex, planOnDisk }
  })
}

/** True only where a new snapshot would hold nothing new. It takes one git command, and a snapshot three or more. */
export async function isStillSo(
  workTree: WorkTree,
  outer: OuterRules,
  look: Look,
  alsoIgnored: string[],
): Promise<boolean> {
  const { snapshot, realIndex, fullIndex, planOnDisk } = look
  if (!fullIndex || !realIndex || !readIndex(workTree)?.content.equals(realIndex.content)) return false
  if (!isDeepStrictEqual(planFilesOnDisk(workTree, alsoIgnored), planOnDisk)) return false
  return workTree.withScratch(async (scratch) => {
    const { git } = scratch
    await useIndex(scratch, fullIndex)
    const flags = await untrackedFlags(scratch, outer)
    const [differing, { head, branch }] = await Promise.all([
      listFiles(git, fullIndex, ['--modified'], flags),
      readHead(git, workTree.location),
    ])
    return differing.length === 0 && head === snapshot.head && branch === snapshot.branch
  })
}

export async function overlay(
  workTree: WorkTree,
  base: Snapshot,
  from: Snapshot,
  paths: string[],
  ref: string,
): Promise<Snapshot> {
  const roots = paths.map(toRaw)
  const changed = [...(await differences(workTree.objects, base.tree, from.tree))].filter(([path]) =>
    isUnder(path, roots),
  )
  const edits = new Map(changed.map(([path, { to }]) => [path, to]))
  const tree = edits.size === 0 ? base.tree : await editTree(workTree, base.tree, edits)
  return saveState(workTree.git, { ...from, tree }, ref)
}

/** Makes a snapshot of a state that was worked out, and may never have been in the checkout. */
export async function saveState(git: Git, state: Omit<Snapshot, 'commit'>, ref: string): Promise<Snapshot> {
  return keep(git, state, await commitState(git, state, false), ref)
}

function readIndex({ location }: WorkTree): PlainFile | null {
  return readPlainFile(join(location.gitDir, 'index'))
}

/** The copy keeps the stat data, so unchanged files are not read, and its time, which git needs to trust that data. */
async function useIndex({ indexFile }: Scratch, index: PlainFile): Promise<void> {
  await writeFile(indexFile, index.content, { flag: 'wx' })
  await utimes(indexFile, index.modified, index.modified)
}

async function stagedTree(git: Git): Promise<string | null> {
  const { code, stdout, stderr } = await git.attempt(['write-tree'], [FATAL])
  if (code === 0) return stdout.toString().trim()
  if (stderr.includes('unmerged')) return null
  throw gitFailure(['write-tree'], stderr)
}

async function clearBit(git: Git, flag: string, paths: string[]): Promise<void> {
  if (paths.length > 0) await git.bytes(['update-index', flag, '-z', '--stdin'], { input: asInput(paths) })
}

async function commitState(git: Git, state: Omit<Snapshot, 'commit'>, nothingStaged: boolean): Promise<string> {
  const commitOf = (tree: string, parents: (string | null)[], message: string): Promise<string> =>
    git.text(
      ['commit-tree', '--no-gpg-sign', '-m', message, ...parents.flatMap((id) => (id ? ['-p', id] : [])), tree],
      {
        env: OWN_IDENTITY,
      },
    )
  const { head, tree, index } = state
  const staged =
    index === null || index === tree || nothingStaged ? null : await commitOf(index, [head], 'Staged changes')
  return commitOf(tree, [head, staged], 'Nightloop checkpoint')
}

async function keep(git: Git, state: Omit<Snapshot, 'commit'>, commit: string, ref: string): Promise<Snapshot> {
  await git.bytes(['update-ref', '--no-deref', ref, commit])
  return { ...state, commit }
}
