import { mkdir, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { NightloopError } from '@shared/errors'
import { childrenOf } from '../process/paths'
import { hasObject } from './commits'
import { currentBranch } from './current-branch'
import { FATAL, NO, type Git } from './git'
import { hostGit, hostGitForRefs } from './host-git'
import { locateRepository } from './locate'
import type { RepoLocation } from './types'

/**
 * The folder is left empty, because a checkout runs filters: `Workspace.checkOut` fills it from inside the sandbox.
 * With no branch, its HEAD is detached.
 */
export async function addWorktree(
  location: RepoLocation,
  dir: string,
  branch: string | null,
  start: string | null = 'HEAD',
): Promise<RepoLocation> {
  const reading = hostGit(location)
  if (branch !== null) await checkBranchName(reading, branch)
  const exists = branch !== null && (await hasObject(reading, `refs/heads/${branch}`))
  if (!exists && !(start && (await hasObject(reading, start)))) {
    throw new NightloopError('usage', 'A worktree needs a commit to start from. Make a first commit and try again.')
  }
  await mkdir(dirname(dir), { recursive: true })
  const git = await hostGitForRefs(location)
  const fresh = branch === null ? ['--detach'] : ['--no-track', '-b', branch]
  const target = exists ? ['--', dir, branch] : [...fresh, '--', dir, start ?? 'HEAD']
  const { code, stderr } = await git.attempt(['worktree', 'add', '--quiet', '--no-checkout', ...target], [FATAL, 255])
  if (code !== 0) throw new NightloopError('conflict', `No worktree was made for ${branch ?? dir}: ${stderr.trim()}`)
  return { ...(await locateRepository(dir)), prefix: location.prefix }
}

/** Deletes the folder, uncommitted work included, and git's record of it. The branch stays. */
export async function removeWorktree(worktree: RepoLocation): Promise<void> {
  if (worktree.gitDir === worktree.commonGitDir) {
    throw new NightloopError('usage', `${worktree.topDir} is the repository itself, not a worktree of it.`)
  }
  for (const dir of [worktree.topDir, worktree.gitDir]) await rm(dir, { recursive: true, force: true, maxRetries: 3 })
}

export async function checkBranchName(git: Git, name: string): Promise<void> {
  const odd = name.startsWith('-') || name === 'HEAD' || name.includes('\0')
  if (odd || (await git.attempt(['check-ref-format', `refs/heads/${name}`], [NO])).code !== 0) {
    throw new NightloopError('usage', `"${name}" cannot be a branch's name. Use letters, digits, "-" and "/".`)
  }
}

/** Whether the repository or any worktree of it is on this branch. */
export function isCheckedOut(location: RepoLocation, branch: string): boolean {
  const gitDirs = [location.commonGitDir, ...childrenOf(join(location.commonGitDir, 'worktrees'))]
  return gitDirs.some((gitDir) => currentBranch({ ...location, gitDir }) === branch)
}
