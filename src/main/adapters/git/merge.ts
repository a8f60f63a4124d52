import { NightloopError } from '@shared/errors'
import type { Snapshot } from '@shared/model/iteration'
import { applyChange } from './apply-change'
import { BAD_USAGE, NO, toRaw } from './git'
import { editsFor } from './replay'
import { editIndex, editTree, type Edits } from './tree-edits'
import type { Resolver } from './types'
import type { WorkTree } from './work-tree'

const PLAIN_FILE_MODE = '100644'

/** Worked out apart from the checkout. */
export async function mergeTrees(
  workTree: WorkTree,
  ours: string,
  theirs: string,
  resolve: Resolver,
): Promise<{ tree: string; conflicts: string[] }> {
  const { git } = workTree
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs]
  const { code, stdout } = await git.attempt(args, [NO, BAD_USAGE])
  if (code === BAD_USAGE)
    throw new NightloopError('usage', 'Merging takes git 2.38 or newer. Update git, or merge by hand.')
  const [tree = '', ...conflicts] = stdout.toString().split('\0').slice(0, -1)

  const texts = await resolve(conflicts)
  const edits: Edits = new Map()
  for (const [path, text] of texts) {
    const id = text === null ? null : await git.text(['hash-object', '-w', '--no-filters', '--stdin'], { input: text })
    edits.set(toRaw(path), id && `${PLAIN_FILE_MODE} ${id}`)
  }
  return {
    tree: edits.size === 0 ? tree : await editTree(workTree, tree, edits),
    conflicts: conflicts.filter((path) => !texts.has(path)),
  }
}

/** The ref moves last, and every step can be taken again after a death. */
export async function advance(
  workTree: WorkTree,
  now: Snapshot,
  commit: string,
  skip: (path: string) => boolean,
): Promise<string[]> {
  const { git } = workTree
  const change = { from: now.head, to: commit }
  const conflicts = await applyChange(workTree, now.tree, { ...change, skip })
  if (conflicts.length > 0) return conflicts
  await editIndex(git, (await editsFor(workTree, now.index ?? now.head, change)).edits)
  await git.bytes(['update-ref', '-m', `${workTree.mark}: merge`, 'HEAD', commit, now.head ?? ''])
  return []
}
