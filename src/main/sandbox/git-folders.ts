import { lstatSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { childrenOf, realPaths } from './paths'
import type { SandboxSpec } from './sandbox'

type Repository = Pick<SandboxSpec, 'topDir' | 'gitDir' | 'commonGitDir'>

/** Outermost first. Each is mounted by itself, so that `.git` cannot be renamed away from its protections. */
export function repositoryFolders({ topDir, commonGitDir, gitDir }: Repository): string[] {
  return realPaths([topDir, commonGitDir, gitDir])
}

/**
 * What would make the user's own git run a program, and other worktrees' state. Only what exists is named: a mount
 * over an absent path leaves a placeholder that breaks git.
 */
export function protectedGitPaths(repository: Repository): string[] {
  const [topDir, commonGitDir, gitDir] = [repository.topDir, repository.commonGitDir, repository.gitDir].map(
    (folder) => realPaths([folder])[0],
  )
  if (!topDir || !commonGitDir || !gitDir) return []
  const kindOf = (path: string): ReturnType<typeof lstatSync> => lstatSync(path, { throwIfNoEntry: false })
  if (!kindOf(join(commonGitDir, 'hooks'))) mkdirSync(join(commonGitDir, 'hooks'), { recursive: true })

  const folders = (parent: string): string[] =>
    kindOf(parent)?.isDirectory() ? childrenOf(parent).filter((path) => kindOf(path)?.isDirectory()) : []
  const submodules = (parent: string): string[] =>
    folders(parent).flatMap((path) =>
      kindOf(join(path, 'HEAD')) ? [path, ...submodules(join(path, 'modules'))] : submodules(path),
    )
  const owners = [...new Set([commonGitDir, gitDir])].flatMap((path) => [path, ...submodules(join(path, 'modules'))])
  const pointer = join(topDir, '.git')
  return [
    ...owners.flatMap((path) => ['hooks', 'config', 'config.worktree', 'commondir'].map((name) => join(path, name))),
    ...(kindOf(pointer)?.isFile() ? [pointer] : []),
    ...folders(join(commonGitDir, 'worktrees')).filter((path) => path !== gitDir),
    // A mount would follow a link, and so show whatever the link's maker chose.
  ].filter((path) => kindOf(path)?.isSymbolicLink() === false)
}
