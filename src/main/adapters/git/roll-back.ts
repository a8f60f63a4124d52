import type { Snapshot } from '@shared/model/iteration'
import { isUnder } from '../process/paths'
import type { WorkTree } from './work-tree'
import { FATAL, NO, toRaw, treeOrEmpty } from './git'
import { ignoredIn, type OuterRules } from './ignore-rules'
import { halfDoneOperations } from './operations'
import { editWorkTree } from './tree-edits'
import { differences, isGitlink } from './trees'

/** Can be run again after a death at any point. `planPaths` are the ignored paths that snapshots cover. */
export async function rollBack(
  workTree: WorkTree,
  outer: OuterRules,
  planPaths: string[],
  now: Snapshot,
  target: Snapshot,
): Promise<void> {
  const { git, location, objects } = workTree
  const changed = await differences(objects, now.tree, target.tree)
  const covered = planPaths.map(toRaw)
  const surplus = [...changed].flatMap(([path, { to }]) => (to === null && !isUnder(path, covered) ? [path] : []))
  // The target lacks a file that was ignored at the time, such as .env, whether or not it was there.
  const ignored = await ignoredIn(workTree, outer, target.tree, surplus)
  // No snapshot holds the earlier content of these, so they stay as they are even where the agent committed them.
  const leftOut = (target.leftOut ?? []).flatMap(({ path, why }) => (why === 'repository' ? [] : toRaw(path)))
  for (const [path, { from, to }] of changed) {
    const unsaved = to === null ? isUnder(path, leftOut) : leftOut.includes(path)
    if (unsaved || ignored.has(path) || (isGitlink(from) && (to === null || isGitlink(to)))) changed.delete(path)
  }

  const operations = halfDoneOperations(location)
  // One can imply another, which is then gone already.
  for (const { quit } of operations) await git.attempt(quit, [NO, FATAL])
  const strayed = operations.some(({ detaches }) => detaches) || (target.head === null && now.branch === null)
  if (strayed && target.branch) await git.bytes(['symbolic-ref', 'HEAD', `refs/heads/${target.branch}`])

  await editWorkTree(workTree, changed)
  await git.bytes(['read-tree', '--reset', await treeOrEmpty(git, target.index ?? target.head)])
  await git.bytes([
    'update-ref',
    '-m',
    `${workTree.mark}: roll back`,
    ...(target.head ? ['HEAD', target.head] : ['-d', 'HEAD']),
  ])
}
