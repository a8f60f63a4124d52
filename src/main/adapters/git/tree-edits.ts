import { NESTED_REPOSITORY_MODE } from './blobs'
import type { WorkTree } from './work-tree'
import { asInput, treeOrEmpty, type Git } from './git'

/** A mode and an object id, as in "100644 1a2b…". */
export type Entry = string

export interface Difference {
  /** Null where the file does not exist. */
  from: Entry | null
  to: Entry | null
}

/** By raw path: the new entry, or null to remove the file. */
export type Edits = Map<string, Entry | null>

export const isGitlink = (entry: Entry | null): boolean => entry?.startsWith(NESTED_REPOSITORY_MODE) ?? false

/** By raw path. A rename is a deletion and an addition. */
export async function differences(git: Git, from: string | null, to: string | null): Promise<Map<string, Difference>> {
  const found = new Map<string, Difference>()
  if (from === to) return found
  const trees = await Promise.all([treeOrEmpty(git, from), treeOrEmpty(git, to)])
  const fields = await git.rawFields([
    'diff-tree',
    '-r',
    '-z',
    '--no-renames',
    '--ignore-submodules=none',
    ...trees,
    '--',
  ])
  const entry = (mode?: string, id?: string): Entry | null => (mode === '000000' ? null : `${mode} ${id}`)
  for (let at = 0; at < fields.length; at += 2) {
    const [fromMode, toMode, fromId, toId] = (fields[at] ?? '').slice(1).split(' ')
    found.set(fields[at + 1] ?? '', { from: entry(fromMode, fromId), to: entry(toMode, toId) })
  }
  return found
}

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
  const side = (name: keyof Difference): Edits =>
    new Map([...changed].flatMap(([path, difference]) => (difference[name] ? [[path, difference[name]]] : [])))
  const wanted = await editTree(workTree, null, side('to'))
  await workTree.withScratch(async ({ git }) => {
    await editIndex(git, side('from'))
    await git.bytes(['read-tree', '--reset', '-u', wanted])
  })
}
