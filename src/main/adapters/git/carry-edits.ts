import type { Snapshot } from '@shared/model/iteration'
import { fromRaw, treeOrEmpty } from './git'
import { CONFLICT, mergeEntry } from './merge-entry'
import { saveState } from './snapshot'
import { editTree, type Edits } from './tree-edits'
import { differences, isGitlink, type Difference, type Entry } from './trees'
import type { WorkTree } from './work-tree'

/** Works file by file, so that one edit that does not fit holds up no other. Writes no file. */
export async function carryEdits(
  workTree: WorkTree,
  since: string | null,
  now: Snapshot,
  target: Snapshot,
  ref: string,
): Promise<{ snapshot: Snapshot; unfit: string[] }> {
  const { git, objects } = workTree
  const [edited, staged, committed, inFiles, inCommit] = await Promise.all([
    differences(objects, since, now.tree),
    differences(objects, now.head, now.index ?? now.head),
    differences(objects, now.head, target.head),
    differences(objects, since, target.tree),
    differences(objects, since, target.head),
  ])
  const edits: Edits = new Map()
  const unfit: string[] = []
  for (const [path, edit] of edited) {
    if (isGitlink(edit.from) || isGitlink(edit.to)) continue
    const onto = (side: Map<string, Difference>): Promise<Entry | null | typeof CONFLICT> =>
      mergeEntry(workTree, edit, (side.get(path) ?? { to: edit.from }).to)
    // An edit replaces an older uncommitted edit of the same lines, which the target's files may hold.
    let merged = committed.has(path) ? await onto(inFiles) : edit.to
    if (merged === CONFLICT) merged = await onto(inCommit)
    if (merged === CONFLICT) unfit.push(fromRaw(path))
    else edits.set(path, merged)
  }

  const staging: Edits = new Map([...staged].flatMap(([path, { to }]) => (committed.has(path) ? [] : [[path, to]])))
  const index = await editTree(workTree, target.index ?? (await treeOrEmpty(git, target.head)), staging)
  const tree = await editTree(workTree, target.tree, edits)
  // No snapshot holds these as they are now, so a rollback to the result must not write them.
  const unsaved = (now.leftOut ?? []).filter(({ why }) => why === 'large' || why === 'refused')
  const leftOut = [...(target.leftOut ?? []), ...unsaved]
  return { snapshot: await saveState(git, { ...target, tree, index, leftOut }, ref), unfit }
}
