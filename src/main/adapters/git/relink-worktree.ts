import { existsSync } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { RepoLocation } from './types'

/**
 * Points a worktree at its repository's new place, and returns its new location; null if that repository lacks it.
 * `git worktree repair` is not used: it writes wherever the pointers lead, and an agent can rewrite those.
 */
export async function relinkWorktree(
  worktree: RepoLocation,
  { commonGitDir }: RepoLocation,
): Promise<RepoLocation | null> {
  const gitDir = join(commonGitDir, 'worktrees', basename(worktree.gitDir))
  if (!existsSync(gitDir) || !existsSync(worktree.topDir)) return null
  const pointer = join(worktree.topDir, '.git')
  await rm(pointer, { force: true })
  await writeFile(pointer, `gitdir: ${gitDir}\n`, { flag: 'wx' })
  return { ...worktree, gitDir, commonGitDir }
}
