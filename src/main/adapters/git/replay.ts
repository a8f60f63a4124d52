import type { Snapshot } from '@shared/model/iteration'
import type { Environment } from '../process/command'
import { fromRaw, treeOrEmpty, type Git } from './git'
import type { Committer } from './identity'
import { CONFLICT, mergeEntry } from './merge-entry'
import { saveState } from './snapshot'
import { editTree, type Edits } from './tree-edits'
import { differences } from './trees'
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
    const original = await readCommit(workTree.git, commit)
    const { parent } = original
    if (parent === tip) {
      tip = commit
      continue
    }
    const { edits, conflicts } = await editsFor(workTree, tip, { from: parent, to: commit })
    if (conflicts.length > 0 && !force) leftOut.push(commit)
    else if (edits.size > 0) tip = await copyCommit(committer, original, await editTree(workTree, tip, edits), tip)
  }
  return { tip, leftOut }
}

interface CommitText {
  parent: string | null
  message: string
  author: Environment
}

export async function readCommit(git: Git, commit: string): Promise<CommitText> {
  const format = ['--no-commit-header', '--max-count=1', '--encoding=UTF-8', '--format=%P%x00%an%x00%ae%x00%aI%x00%B']
  const fields = (await git.text(['rev-list', ...format, commit])).split('\0')
  const [parents = '', name = '', email = '', date = '', message = ''] = fields
  const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date }
  return { parent: parents.split(' ')[0] || null, message, author }
}

export function copyCommit(
  committer: Committer,
  { message, author }: CommitText,
  tree: string,
  parent: string | null,
): Promise<string> {
  return committer.commit(tree, parent ? [parent] : [], message, author)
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
  skip: TreeChange['skip'] = () => false,
): Promise<{ edits: Edits; conflicts: string[] }> {
  const [changed, since] = await Promise.all([
    differences(workTree.objects, from, to),
    differences(workTree.objects, from, onto),
  ])
  const edits: Edits = new Map()
  const conflicts: string[] = []
  for (const [path, difference] of changed) {
    if (skip(fromRaw(path))) continue
    const present = (since.get(path) ?? { to: difference.from }).to
    const merged = await mergeEntry(workTree, difference, present)
    if (merged === CONFLICT) conflicts.push(path)
    if (merged !== present) edits.set(path, merged === CONFLICT ? difference.to : merged)
  }
  return { edits, conflicts }
}
