import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { lstatOf } from '../process/paths'
import { hostGit } from './host-git'
import type { RepoLocation } from './types'

export interface NestedRepository {
  /** From the top of the work tree. */
  path: string
  /** Its `.git` is a folder, and not a pointer to one elsewhere, as a submodule's is. */
  embedded: boolean
}

/** Ignored folders are searched too. Links are not followed. */
export async function findNestedRepositories({ topDir }: RepoLocation): Promise<NestedRepository[]> {
  const found: NestedRepository[] = []
  const folders = ['']
  for (const path of folders) {
    for (const entry of await readdir(join(topDir, path), { withFileTypes: true })) {
      if (entry.name !== '.git') {
        if (entry.isDirectory()) folders.push(path ? `${path}/${entry.name}` : entry.name)
      } else if (path !== '') found.push({ path, embedded: entry.isDirectory() })
    }
  }
  return found
}

/**
 * The names of a worktree's submodules that have a commit or a stash which no remote has, checked out or not.
 * What is checked out does not count where `repository` has a copy of the submodule to hand it over to.
 */
export async function findUnpushedSubmodules(
  { gitDir, topDir }: RepoLocation,
  repository: RepoLocation,
): Promise<string[]> {
  const unpushed: string[] = []
  const root = join(gitDir, 'modules')
  const names = [''].filter(() => lstatOf(root)?.isDirectory())
  for (const name of names) {
    const dir = join(root, name)
    const isRepository = name !== '' && lstatOf(join(dir, 'HEAD'))?.isFile()
    if (isRepository) {
      const git = hostGit({ topDir: dir, gitDir: dir, commonGitDir: dir, prefix: '' })
      const ends = [join(repository.gitDir, 'modules', name, 'HEAD'), join(topDir, name, '.git')]
      const kept = ends.every((file) => lstatOf(file)) ? ['HEAD'] : []
      const local = ['--ignore-missing', 'HEAD', 'refs/stash', '--branches', '--not', '--remotes', ...kept, '--']
      if ((await git.lines(['rev-list', '--max-count=1', ...local])).length > 0) unpushed.push(name)
    }
    for (const entry of await readdir(dir, { withFileTypes: true })) {
      if (entry.isDirectory() && (!isRepository || entry.name === 'modules'))
        names.push(name ? `${name}/${entry.name}` : entry.name)
    }
  }
  return unpushed
}
