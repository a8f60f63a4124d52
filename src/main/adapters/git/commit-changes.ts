import { isClean, type Snapshot } from '@shared/model/iteration'
import type { WorkTree } from './work-tree'
import type { Committer } from './identity'
import { ignoredIn, ignoredNow, type OuterRules } from './ignore-rules'
import { CONFLICT, mergeEntry } from './merge-entry'
import { differences, editIndex, editTree, isGitlink, type Difference, type Edits, type Entry } from './tree-edits'

export async function commitChanges(
  workTree: WorkTree,
  outer: OuterRules,
  committer: Committer,
  since: Snapshot,
  now: Snapshot,
  message: string,
): Promise<string | null> {
  const { git } = workTree
  if (since.tree === now.tree || isClean(now)) return null
  const [work, uncommitted] = await Promise.all([
    differences(git, since.tree, now.tree),
    differences(git, now.head, now.tree),
  ])
  const pending = [...work].flatMap(([path, change]) => {
    const committed = uncommitted.get(path)?.from
    return committed === undefined ? [] : [{ path, change, committed }]
  })
  if (pending.length === 0) return null

  const fresh = pending.filter(({ committed }) => committed === null).map(({ path }) => path)
  const rulesChanged = [...work.keys()].some((path) => /(^|\/)\.gitignore$/.test(path))
  const [usersEdits, usersStaged, ignored, ignoredBefore] = await Promise.all([
    differences(git, since.head, since.tree),
    differences(git, since.head, since.index ?? since.head),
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
  if (edits.size === 0) return null

  const commit = await committer.commit(await editTree(workTree, now.head, edits), now.head ? [now.head] : [], message)
  await editIndex(git, staging)
  await git.bytes(['update-ref', '-m', 'nightloop: commit', 'HEAD', commit, now.head ?? ''])
  return commit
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
