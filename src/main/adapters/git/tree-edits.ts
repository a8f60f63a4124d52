import { asInput, type Git } from './git'
import type { Difference, Entry } from './trees'
import type { WorkTree } from './work-tree'

/** By raw path: the new entry, or null to remove the file. */
export type Edits = Map<string, Entry | null>

export async function editIndex(git: Git, edits: Edits): Promise<void> {
  const removed = [...edits].flatMap(([path, entry]) => (entry === null ? [path] : []))
  const set = [...edits].flatMap(([path, entry]) => (entry === null ? [] : [`${entry}\t${path}`]))
  if (removed.length > 0) {
    await git.bytes(['update-index', '--force-remove', '-z', '--stdin'], { input: asInput(removed) })
  }
  if (set.length > 0) await git.bytes(['update-index', '-z', '--index-info'], { input: asInput(set) })
}

/** The id of the tree that the edits make of `base`. */
export function editTree(workTree: WorkTree, base: string | null, edits: Edits): Promise<string> {
  return workTree.withScratch(async ({ git }) => {
    if (base) await git.bytes(['read-tree', base])
    await editIndex(git, edits)
    return git.text(['write-tree'])
  })
}

/** Makes the differences in the work tree, and touches no other file. */
export async function editWorkTree(workTree: WorkTree, changed: Map<string, Difference>): Promise<void> {
  if (changed.size === 0) return
  const wanted: Edits = new Map([...changed].flatMap(([path, { to }]) => (to ? [[path, to]] : [])))
  const surplus: Edits = new Map([...changed].flatMap(([path, { from, to }]) => (to ? [] : [[path, from]])))
  const tree = await editTree(workTree, null, wanted)
  // Git writes what the tree has and the index lacks, and deletes what only the index has.
  await workTree.withScratch(async ({ git }) => {
    await editIndex(git, surplus)
    await git.bytes(['read-tree', '--reset', '-u', tree])
  })
}
