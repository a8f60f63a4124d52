import { join, posix } from 'node:path'
import { lstatOf } from '../process/paths'
import { fromRaw, toRaw } from './git'
import { hostGit, hostGitIn } from './host-git'
import { ignoredNow } from './ignore-rules'
import { pinnedEnv } from './settings'
import type { RepoLocation } from './types'
import type { WorkTree } from './work-tree'

export const INCLUDE_FILE = '.worktreeinclude'
/** A pattern such as `.env` is not meant for the files of installed packages. */
const PACKAGE_FOLDERS = ['node_modules', '.venv', 'venv']

/** A line of a .gitignore in the project's folder, as one at the top of the repository. */
function fromTop(typed: string, prefix: string): string {
  const [, not = '', pattern = ''] = /^(!?)(.*)$/s.exec(typed.trim()) ?? []
  const anchored = pattern.slice(0, -1).includes('/')
  const folder = prefix.replace(/[*?[\\]/g, '\\$&')
  return `${not}/${folder}${anchored ? pattern.replace(/^\.?\//, '') : `**/${pattern}`}`
}

/**
 * The untracked files of a checkout that match the patterns or, with `includeText`, its `.worktreeinclude`.
 * This reads names only and runs no filter, so it is safe on the host.
 */
export async function untrackedMatching(
  location: RepoLocation,
  patterns: string[],
  includeText = '',
): Promise<string[]> {
  if (patterns.length === 0 && includeText === '') return []
  const named = [...patterns, includeText].join('\n')
  const files = await hostGitIn(location.topDir, pinnedEnv(location)).fields([
    ...['ls-files', '-z', '--others', '--ignored'],
    ...(includeText === '' ? [] : [`--exclude-per-directory=${INCLUDE_FILE}`]),
    ...patterns.map((pattern) => `--exclude=${fromTop(pattern, location.prefix)}`),
    '--',
    ...PACKAGE_FOLDERS.flatMap((name) => (named.includes(name) ? [] : `:(exclude,glob)**/${name}/**`)),
  ])
  // A nested repository is listed with a closing slash.
  return files.filter((path) => !path.endsWith('/'))
}

/** Hooks that a tool such as husky generates in the work tree, where git ignores them and a new worktree lacks them. */
export async function generatedHooks(location: RepoLocation): Promise<string[]> {
  const settings = await hostGit(location).fields(['config', '--list', '--show-scope', '-z'])
  const values = settings.filter((entry, at) => entry.startsWith('core.hookspath\n') && settings[at - 1] !== 'command')
  const folder = posix.normalize(values.at(-1)?.slice('core.hookspath\n'.length) ?? '.')
  if (/^(\.\.?(\/|$)|\/|~)/.test(folder) || !lstatOf(join(location.topDir, folder))?.isDirectory()) return []
  const args = ['ls-files', '-z', '--others', '--', `:(literal)${folder}`]
  return hostGitIn(location.topDir, pinnedEnv(location)).fields(args)
}

/** Those of the paths that this work tree ignores and does not track. */
export async function ignoredAmong({ git }: WorkTree, paths: string[]): Promise<string[]> {
  const [ignored, tracked] = await Promise.all([
    ignoredNow(git, paths.map(toRaw)),
    git.rawFields(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']),
  ])
  for (const path of tracked) ignored.delete(path)
  return [...ignored].map(fromRaw)
}
