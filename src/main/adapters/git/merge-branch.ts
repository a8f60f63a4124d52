import { NightloopError } from '@shared/errors'
import type { Snapshot } from '@shared/model/iteration'
import type { WorkTree } from './work-tree'
import { isAncestor } from './commits'
import type { Committer } from './identity'

/** The merge is worked out apart from the checkout, which then only moves forward to it, or not at all. */
export async function mergeBranch(
  workTree: WorkTree,
  committer: Committer,
  now: Snapshot,
  branch: string,
): Promise<void> {
  const { git } = workTree
  const theirs = await git.text(['rev-parse', '--verify', `refs/heads/${branch}`])
  if (now.head && (await isAncestor(git, theirs, now.head))) return
  let merged = theirs
  if (now.head && !(await isAncestor(git, now.head, theirs))) {
    const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', now.head, theirs]
    const { code, stdout, stderr } = await git.attempt(args)
    const [tree = '', ...conflicts] = stdout.toString().split('\0').slice(0, -1)
    if (conflicts.length > 0) throw refusal(branch, `it conflicts in ${conflicts.join(', ')}`)
    if (code !== 0) throw refusal(branch, stderr.includes('usage:') ? 'that takes git 2.38 or newer' : stderr.trim())
    merged = await committer.commit(tree, [now.head, theirs], `Merge branch '${branch}'`)
  }
  const flags = ['--ff-only', '--quiet', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures']
  const { code, stderr } = await git.attempt(['merge', ...flags, merged])
  if (code !== 0) throw refusal(branch, stderr.replace(/\s+/g, ' ').trim())
}

function refusal(branch: string, cause: string): NightloopError {
  return new NightloopError('conflict', `${branch} was not merged: ${cause}. Nothing was changed. Merge it with git.`)
}
