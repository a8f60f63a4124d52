import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { NightloopError } from '@shared/errors'
import {
  childrenOf,
  isWithin,
  isWithinAny,
  linksOnTheWay,
  lstatOf,
  passesThrough,
  realPaths,
  statOf,
} from '../process/paths'
import { userHome } from './environment'
import type { SandboxSpec } from './sandbox'

/** Outermost first. Each is mounted by itself, so that `.git` cannot be renamed away from its protections. */
export function repositoryFolders({ topDir, commonGitDir, gitDir, hidden, hostEnv }: SandboxSpec): string[] {
  if (!statOf(topDir)) {
    throw new NightloopError(
      'not-found',
      `The folder ${topDir} is gone. Move it back, or add it again where it is now.`,
    )
  }
  const folders = realPaths([topDir, commonGitDir, gitDir])
  // These were real paths when the repository was added. A link that an agent put there could lead to any folder.
  const repositories = realPaths([topDir, commonGitDir, ...hidden])
  const link = [topDir, commonGitDir, gitDir].flatMap(linksOnTheWay).find(({ path }) => isWithinAny(path, repositories))
  if (link) {
    const fix = 'Put the folder back, or remove the repository from Nightloop and add it again.'
    throw new NightloopError('sandbox-error', `${link.path} has been replaced by a link to ${link.target}. ${fix}`)
  }
  if (realPaths([userHome(hostEnv)]).some((home) => isWithinAny(home, folders))) {
    throw new NightloopError(
      'sandbox-error',
      `The repository ${topDir} holds your home folder, which a sandbox must hide. Give the project a repository of its own.`,
    )
  }
  return folders
}

/** The data folder and other repositories. A mere subfolder of this one stays, or git would take its files for deleted. */
export function foreignFolders(spec: SandboxSpec): string[] {
  const repository = repositoryFolders(spec)
  const ours = realPaths([spec.stateDir, spec.loginsDir])
  const standsApart = (path: string): boolean =>
    !isWithinAny(path, repository) || !!statOf(join(path, '.git')) || ours.some((folder) => isWithin(folder, path))
  // Another repository shows only where the user named that very folder.
  const shown = [...repository, ...realPaths(spec.readable.filter((path) => !passesThrough(path, repository)))]
  return realPaths([...spec.hidden, ...ours]).filter((path) => !shown.includes(path) && standsApart(path))
}

/**
 * What would make the user's own git run a program, and other worktrees' state. Only what exists is named: a mount
 * over an absent path leaves a placeholder that breaks git.
 */
export function protectedGitPaths(repository: SandboxSpec): string[] {
  const [topDir, commonGitDir, gitDir] = [repository.topDir, repository.commonGitDir, repository.gitDir].map(
    (folder) => realPaths([folder])[0],
  )
  if (!topDir || !commonGitDir || !gitDir) return []
  if (!lstatOf(join(commonGitDir, 'hooks'))) mkdirSync(join(commonGitDir, 'hooks'), { recursive: true })

  const folders = (parent: string): string[] =>
    lstatOf(parent)?.isDirectory() ? childrenOf(parent).filter((path) => lstatOf(path)?.isDirectory()) : []
  const submodules = (parent: string): string[] =>
    folders(parent).flatMap((path) =>
      lstatOf(join(path, 'HEAD')) ? [path, ...submodules(join(path, 'modules'))] : submodules(path),
    )
  const owners = [...new Set([commonGitDir, gitDir])].flatMap((path) => [path, ...submodules(join(path, 'modules'))])
  const pointer = join(topDir, '.git')
  return [
    ...owners.flatMap((path) => ['hooks', 'config', 'config.worktree', 'commondir'].map((name) => join(path, name))),
    ...(lstatOf(pointer)?.isFile() ? [pointer] : []),
    ...folders(join(commonGitDir, 'worktrees')).filter((path) => path !== gitDir),
    // A mount would follow a link, and so show whatever the link's maker chose.
  ].filter((path) => lstatOf(path)?.isSymbolicLink() === false)
}
