import type { Snapshot } from '@shared/model/iteration'
import { treeOrEmpty } from './git'
import type { Committer } from './identity'
import { CONFLICT, mergeEntry } from './merge-entry'
import { saveState } from './snapshot'
import { differences, editTree, type Edits } from './tree-edits'
import type { TreeChange } from './types'
import type { WorkTree } from './work-tree'

type Change = Omit<TreeChange, 'skip'>

export async function replay(
  workTree: WorkTree,
  committer: Committer,
  commits: string[],
  onto: string | null,
  force: boolean,
): Promise<{ tip: string | null; leftOut: string[] }> {
  let tip = onto
  const leftOut: string[] = []
  for (const commit of commits) {
    const format = ['--no-commit-header', '--max-count=1', '--encoding=UTF-8', '--format=%P%x00%an%x00%ae%x00%aI%x00%B']
    const fields = (await workTree.git.text(['rev-list', ...format, commit])).split('\0')
    const [parents = '', name = '', email = '', date = '', message = ''] = fields
    const parent = parents.split(' ')[0] || null
    if (parent === tip) {
      tip = commit
      continue
    }
    const { edits, conflicted } = await editsFor(workTree, tip, { from: parent, to: commit })
    if (conflicted && !force) leftOut.push(commit)
    else if (edits.size > 0) {
      const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date }
      tip = await committer.commit(await editTree(workTree, tip, edits), tip ? [tip] : [], message, author)
    }
  }
  return { tip, leftOut }
}

export async function derive(
  workTree: WorkTree,
  base: Snapshot,
  head: string | null,
  edits: Change | null,
  ref: string,
): Promise<Snapshot> {
  const committed = { from: base.head, to: head }
  const index = await changedTree(workTree, base.index ?? (await treeOrEmpty(workTree.git, base.head)), committed)
  const tree = await changedTree(workTree, base.tree, committed)
  const state = { ...base, head, index, tree: edits ? await changedTree(workTree, tree, edits) : tree }
  return saveState(workTree.git, state, ref)
}

async function changedTree(workTree: WorkTree, tree: string, change: Change): Promise<string> {
  return change.from === change.to ? tree : editTree(workTree, tree, (await editsFor(workTree, tree, change)).edits)
}

/** What makes the change on another tree. A file that conflicts is taken as the change left it. */
export async function editsFor(
  workTree: WorkTree,
  onto: string | null,
  { from, to }: Change,
): Promise<{ edits: Edits; conflicted: boolean }> {
  const [changed, since] = await Promise.all([
    differences(workTree.git, from, to),
    differences(workTree.git, from, onto),
  ])
  const edits: Edits = new Map()
  let conflicted = false
  for (const [path, difference] of changed) {
    const present = (since.get(path) ?? { to: difference.from }).to
    const merged = await mergeEntry(workTree, difference, present)
    conflicted ||= merged === CONFLICT
    if (merged !== present) edits.set(path, merged === CONFLICT ? difference.to : merged)
  }
  return { edits, conflicted }
}
