import { utimes, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import { isUnder } from '../process/paths'
import { readPlainFile, type PlainFile } from '../process/plain-file'
import type { WorkTree, Scratch } from './work-tree'
import { gitFailure } from './failures'
import { asInput, toRaw, type Git } from './git'
import { readHead } from './head'
import { OWN_IDENTITY } from './identity'
import type { OuterRules } from './ignore-rules'
import { differences, editTree } from './tree-edits'
import { addUntracked, isNested, listPlanFiles, sizeOf, untrackedFlags } from './untracked'

/** A snapshot, with what it takes to tell later that the checkout is still so. Kept in memory, out of an agent's reach. */
export interface Look {
  snapshot: Snapshot
  realIndex: PlainFile | null
  /** Has every file of the snapshot, with its times. Null where it would not show every change. */
  fullIndex: PlainFile | null
}

export function takeSnapshot(workTree: WorkTree, outer: OuterRules, ref: string, alsoIgnored: string[]): Promise<Look> {
  return workTree.withScratch(async (scratch) => {
    const { git } = scratch
    const realIndex = readIndex(workTree)
    if (realIndex) await useIndex(scratch, realIndex)
    const flags = await untrackedFlags(scratch, outer)
    // Looking for new files and for edits are the two slow steps in a large checkout, so they run side by side.
    const [{ head, branch, headTree }, { index, lostFiles }, untracked, planFiles] = await Promise.all([
      readHead(git, workTree.location),
      addTracked(workTree, git, outer),
      git.rawFields(['ls-files', '-z', ...flags]),
      listPlanFiles(workTree, git, alsoIgnored),
    ])
    const added = [...new Set([...untracked, ...planFiles])]
    await addUntracked(git, added)
    const tree = await git.text(['write-tree'])
    // A tracked file that is also ignored could come back unseen.
    const fullIndex = outer.sparse || lostFiles || added.some(isNested) ? null : readPlainFile(scratch.indexFile)
    const state = { head, branch, tree, index }
    const clean = head !== null && tree === headTree && index === headTree
    const snapshot = await keep(git, state, clean ? head : await commitState(git, state, index === headTree), ref)
    return { snapshot, realIndex, fullIndex }
  })
}

/** True only where a new snapshot would hold nothing new. It takes three git commands, and a snapshot eight or more. */
export async function isStillSo(
  workTree: WorkTree,
  outer: OuterRules,
  look: Look,
  alsoIgnored: string[],
): Promise<boolean> {
  const { snapshot, realIndex, fullIndex } = look
  if (!fullIndex || !realIndex || !readIndex(workTree)?.content.equals(realIndex.content)) return false
  return workTree.withScratch(async (scratch) => {
    const { git } = scratch
    await useIndex(scratch, fullIndex)
    const flags = await untrackedFlags(scratch, outer)
    const [differing, planFiles, { head, branch }] = await Promise.all([
      git.rawFields(['ls-files', '-z', '--modified', ...flags]),
      listPlanFiles(workTree, git, alsoIgnored),
      readHead(git, workTree.location),
    ])
    return differing.length + planFiles.length === 0 && head === snapshot.head && branch === snapshot.branch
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
  const changed = [...(await differences(workTree.git, base.tree, from.tree))].filter(([path]) => isUnder(path, roots))
  const edits = new Map(changed.map(([path, { to }]) => [path, to]))
  const tree = edits.size === 0 ? base.tree : await editTree(workTree, base.tree, edits)
  const state = { ...from, tree }
  return keep(workTree.git, state, await commitState(workTree.git, state, false), ref)
}

function readIndex({ location }: WorkTree): PlainFile | null {
  return readPlainFile(join(location.gitDir, 'index'))
}

/** The copy keeps the stat data, so unchanged files are not read, and its time, which git needs to trust that data. */
async function useIndex({ indexFile }: Scratch, index: PlainFile): Promise<void> {
  await writeFile(indexFile, index.content, { flag: 'wx' })
  await utimes(indexFile, index.modified, index.modified)
}

/** Brings the scratch index up to the work tree. Returns the tree of what was staged before, and whether any of it is gone. */
async function addTracked(
  workTree: WorkTree,
  git: Git,
  outer: OuterRules,
): Promise<{ index: string | null; lostFiles: boolean }> {
  const [staged, listed] = await Promise.all([stagedTree(git), git.rawFields(['ls-files', '-z', '-v'])])
  const tagged = (tags: string): string[] =>
    listed.filter((line) => tags.includes(line.charAt(0))).map((line) => line.slice(2))
  // Outside a sparse checkout, a skipped file that is missing was deleted.
  const skipped = tagged('Ss').filter((path) => !outer.sparse || sizeOf(workTree, path) !== null)
  await clearBit(git, '--no-assume-unchanged', tagged('hs'))
  await clearBit(git, '--no-skip-worktree', skipped)
  const done = await git.lines(['add', '--update', '--verbose'])
  return { index: staged, lostFiles: done.some((line) => line.startsWith('remove ')) }
}

async function stagedTree(git: Git): Promise<string | null> {
  const { code, stdout, stderr } = await git.attempt(['write-tree'])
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
