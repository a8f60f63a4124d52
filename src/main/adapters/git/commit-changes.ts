import { isClean } from '@shared/model/iteration'
import type { WorkTree } from './work-tree'
import { toRaw } from './git'
import type { Committer } from './identity'
import { ignoredIn, ignoredNow, type OuterRules } from './ignore-rules'
import { CONFLICT, mergeEntry } from './merge-entry'
import { editIndex, editTree, type Edits } from './tree-edits'
import { differences, isGitlink, type Difference, type Entry } from './trees'
import type { CommitRequest } from './types'

export async function commitChanges(
  workTree: WorkTree,
  outer: OuterRules,
  committer: Committer,
  request: CommitRequest,
): Promise<string | null> {
  const planned = await planCommit(workTree, outer, request)
  if (!planned) return null
  const { head } = request.now
  const commit = await committer.commit(planned.tree, head ? [head] : [], request.message)
  await editIndex(workTree.git, planned.staging)
  await workTree.git.bytes(['update-ref', '-m', `${workTree.mark}: commit`, 'HEAD', commit, head ?? ''])
  return commit
}

/** The commit's tree, and the edits that keep the index in step with it. Null when there is nothing to commit. */
export async function planCommit(
  workTree: WorkTree,
  outer: OuterRules,
  { since, now, leave = [], nobodys = [] }: CommitRequest,
): Promise<{ tree: string; staging: Edits } | null> {
  const { git, objects } = workTree
  if (isClean(now)) return null
  const [work, uncommitted, usersEdits] = await Promise.all([
    differences(objects, since.tree, now.tree),
    differences(objects, now.head, now.tree),
    isClean(since) ? new Map<string, Difference>() : differences(objects, since.head, since.tree),
  ])
  for (const path of nobodys.map(toRaw)) if (work.has(path)) usersEdits.delete(path)
  const left = new Set(leave.map(toRaw))
  // A file that was put back as it was in `since` is no part of `work`, yet differs from a commit made in between.
  const pending = [...uncommitted].flatMap(([path, { from: committed, to }]) => {
    const change = work.get(path) ?? (usersEdits.has(path) ? null : { from: to, to })
    return change && !left.has(path) ? [{ path, change, committed }] : []
  })
  if (pending.length === 0) return null

  const fresh = pending.filter(({ committed }) => committed === null).map(({ path }) => path)
  const rulesChanged = [...work.keys()].some((path) => /(^|\/)\.gitignore$/.test(path))
  const [usersStaged, ignored, ignoredBefore] = await Promise.all([
    isClean(since) ? new Map<string, Difference>() : differences(objects, since.head, since.index ?? since.head),
    ignoredNow(git, fresh),
    ignoredIn(workTree, outer, since.tree, rulesChanged ? fresh : []),
  ])

  const edits: Edits = new Map()
  const staging: Edits = new Map()
  for (const { path, change, committed } of pending) {
    if (ignored.has(path) || ignoredBefore.has(path) || (committed === null && isGitlink(change.to))) continue
    const entry = await withoutUsersEdit(workTree, change, committed, usersEdits.get(path))
    if (entry === CONFLICT || entry === committed) continue
    edits.set(path, entry)
    const staged = usersStaged.get(path)
    const restaged = staged?.from === committed ? await mergeEntry(workTree, change, staged.to) : entry
    if (restaged !== CONFLICT) staging.set(path, restaged)
  }
  return edits.size === 0 ? null : { tree: await editTree(workTree, now.head, edits), staging }
}

/** Where the change and the user's edit touch the same lines they cannot be told apart, and the file stays uncommitted. */
async function withoutUsersEdit(
  workTree: WorkTree,
  change: Difference,
  committed: Entry | null,
  usersEdit: Difference | undefined,
): Promise<Entry | null | typeof CONFLICT> {
  if (!usersEdit) return change.to
  if (committed === usersEdit.from) return mergeEntry(workTree, change, committed)
  const sweptIn = usersEdit.from === null || (await mergeEntry(workTree, usersEdit, committed)) === committed
  return sweptIn ? change.to : mergeEntry(workTree, change, committed)
}
