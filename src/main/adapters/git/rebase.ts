import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import { linearHistory, mergeBase } from './commits'
import { asInput, fromRaw, toRaw } from './git'
import type { Committer } from './identity'
import { copyCommit, editsFor, readCommit } from './replay'
import { saveState } from './snapshot'
import { editIndex, editTree, type Edits } from './tree-edits'
import { treeOf } from './trees'
import type { Rebase } from './types'
import type { WorkTree } from './work-tree'

/** Worked out apart from the checkout, and moves no ref. */
export async function rebase(
  workTree: WorkTree,
  committer: Committer,
  { from, to, onto, skip, texts }: Rebase,
): Promise<{ tip: string; conflicts: string[] }> {
  const commits = await commitsToCopy(workTree, from, to)
  let tip = onto
  for (const [index, id] of commits.entries()) {
    const { edits, conflicts } = await editsFor(workTree, tip, { from: commits[index - 1] ?? from, to: id }, skip)
    if (conflicts.length > 0) return { tip: onto, conflicts: conflicts.map(fromRaw) }
    const written = id === to ? texts : new Map<string, string | null>()
    if (edits.size + written.size === 0) continue
    const [tree, commit] = await Promise.all([withTexts(workTree, tip, written, edits), readCommit(workTree.git, id)])
    tip = await copyCommit(committer, commit, tree, tip)
  }
  return { tip, conflicts: [] }
}

async function commitsToCopy({ git, objects }: WorkTree, from: string, to: string): Promise<string[]> {
  const line = await linearHistory(objects, from, to)
  if (line) return line
  // Commits that rewrote what they were based on cannot be copied one by one, so they become one.
  if ((await mergeBase(git, from, to)) !== from) return [to]
  return git.lines(['rev-list', '--reverse', '--first-parent', `${from}..${to}`])
}

export async function compose(
  workTree: WorkTree,
  commit: string,
  texts: Rebase['texts'],
  ref: string,
): Promise<Snapshot> {
  const index = await treeOf(workTree.objects, commit)
  const tree = texts.size === 0 ? index : await withTexts(workTree, index, texts)
  const state = { head: commit, branch: null, index, tree }
  return state.tree === index ? { ...state, commit } : saveState(workTree.git, state, ref)
}

/** The tree with the edits made, and then these files written, through git's filters, or for null deleted. */
function withTexts(
  workTree: WorkTree,
  tree: string,
  texts: Rebase['texts'],
  edits: Edits = new Map(),
): Promise<string> {
  if (texts.size === 0) return editTree(workTree, tree, edits)
  return workTree.withScratch(async ({ git, dir }) => {
    const copy = join(dir, 'files')
    await mkdir(copy)
    const written: string[] = []
    for (const [path, text] of texts) {
      if (text === null) continue
      await mkdir(dirname(join(copy, path)), { recursive: true })
      await writeFile(join(copy, path), text, { flag: 'wx' })
      written.push(toRaw(path))
    }
    await git.bytes(['read-tree', tree])
    await editIndex(git, edits)
    await editIndex(git, new Map([...texts].flatMap(([path, text]) => (text === null ? [[toRaw(path), null]] : []))))
    await git.bytes(['update-index', '--add', '-z', '--stdin'], {
      input: asInput(written),
      env: { GIT_WORK_TREE: copy },
    })
    return git.text(['write-tree'])
  })
}
