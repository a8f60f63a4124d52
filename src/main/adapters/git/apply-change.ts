import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import type { WorkTree } from './work-tree'
import { fromRaw, type Git } from './git'
import { CONFLICT, mergeEntry } from './merge-entry'
import { editWorkTree } from './tree-edits'
import { differences, isGitlink, type Difference } from './trees'
import type { TreeChange } from './types'

export async function applyChange(workTree: WorkTree, current: string, change: TreeChange): Promise<string[]> {
  const { edits, conflicts } = await mergeChange(workTree, current, change)
  if (conflicts.length === 0) await editWorkTree(workTree, edits)
  return conflicts
}

/** Writes no file. */
export async function mergeChange(
  workTree: WorkTree,
  current: string,
  change: TreeChange,
): Promise<{ edits: Map<string, Difference>; conflicts: string[] }> {
  const { git, objects } = workTree
  const { from, to } = change
  const [changed, since] = await Promise.all([differences(objects, from, to), differences(objects, from, current)])
  const someAreGone = [...changed.keys()].some((path) => since.get(path)?.to === null)
  const renamed = from !== null && someAreGone ? await renames(git, from, current) : new Map<string, string>()
  const edits = new Map<string, Difference>()
  const conflicts: string[] = []
  for (const [original, difference] of changed) {
    if (change.skip(fromRaw(original)) || isGitlink(difference.from) || isGitlink(difference.to)) continue
    const path = renamed.get(original) ?? original
    const onto = (since.get(path) ?? { to: difference.from }).to
    const merged = await mergeEntry(workTree, difference, onto)
    if (merged === CONFLICT) conflicts.push(path)
    else if (merged !== onto) edits.set(path, { from: onto, to: merged })
  }
  for (const [path, edit] of edits) {
    if (edit.from === null && isTaken(workTree, path, edits)) conflicts.push(path)
  }
  return { edits, conflicts: conflicts.map(fromRaw) }
}

async function renames(git: Git, from: string, to: string): Promise<Map<string, string>> {
  const fields = await git.rawFields([
    'diff-tree',
    '-r',
    '-z',
    '-M',
    '--diff-filter=R',
    '--name-status',
    from,
    to,
    '--',
  ])
  const found = new Map<string, string>()
  for (let at = 0; at < fields.length; at += 3) found.set(fields[at + 1] ?? '', fields[at + 2] ?? '')
  return found
}

/** Whether a new file would replace something that no snapshot holds at that path: an ignored file, a folder, a parent. */
function isTaken(workTree: WorkTree, path: string, edits: Map<string, Difference>): boolean {
  const parts = path.split('/')
  for (let depth = 1; depth <= parts.length; depth++) {
    const step = parts.slice(0, depth).join('/')
    const stats = lstatSync(join(workTree.location.topDir, fromRaw(step)), { throwIfNoEntry: false })
    if (!stats || edits.get(step)?.to === null) return false
    if (!stats.isDirectory()) return true
  }
  return true
}
