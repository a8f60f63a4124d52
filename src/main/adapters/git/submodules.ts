import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { MINUTE_MS } from '@shared/format'
import type { Exec } from '../process/command'
import { NESTED_REPOSITORY_MODE } from './trees'
import { FATAL, NO } from './git'
import { plainGit } from './plain-git'
import type { RepoLocation } from './types'

// A worktree's submodules are clones of the checkout's own. `git submodule update` cannot make them: it writes the
// config, which a sandbox keeps read-only, and it goes to the network.

/** Where a submodule was last put by us. One that has moved since is someone's work, and is left alone. */
const PLACED = 'refs/nightloop/placed'
const LOCAL = ['-c', 'protocol.file.allow=always']

interface Submodule {
  path: string
  commit: string
  own: Folders
  source: Folders
}

type Folders = Pick<RepoLocation, 'topDir' | 'gitDir'>

export const hasSubmodules = ({ topDir }: Folders): boolean => existsSync(join(topDir, '.gitmodules'))

async function submodulesOf(exec: Exec, own: Folders, source: Folders): Promise<Submodule[]> {
  if (!hasSubmodules(own)) return []
  const git = plainGit(exec, own.topDir)
  const args = ['config', '-z', '--file=.gitmodules', '--get-regexp', String.raw`^submodule\..*\.path$`]
  const declared = (await git.attempt(args, [NO, FATAL])).stdout.toString()
  const names = new Map(
    [...declared.matchAll(/submodule\.([^\0]*?)\.path\n([^\0]*)\0/g)].map(([, name = '', path = '']) => [path, name]),
  )
  const paths = [...names.keys()].filter((path) => !/(^|[\\/])\.\.([\\/]|$)|^\/|^$/.test(path))
  if (paths.length === 0) return []
  const entries = await git.fields(['--literal-pathspecs', 'ls-files', '-z', '--stage', '--', ...paths])
  return entries.flatMap((entry) => {
    const [, mode, commit = '', path = ''] = /^(\d+) (\w+) 0\t(.*)$/s.exec(entry) ?? []
    const name = names.get(path)
    if (mode !== NESTED_REPOSITORY_MODE || !name || name.split(/[\\/]/).includes('..')) return []
    const within = ({ topDir, gitDir }: Folders): Folders => ({
      topDir: join(topDir, path),
      gitDir: join(gitDir, 'modules', name),
    })
    return { path, commit, own: within(own), source: within(source) }
  })
}

/** Fills the submodules that the checkout has filled, and moves them on with the worktree. Returns what went wrong. */
export async function placeSubmodules(exec: Exec, worktree: Folders, checkout: Folders): Promise<string[]> {
  const problems: string[] = []
  for (const submodule of await submodulesOf(exec, worktree, checkout)) {
    const { path, own, source } = submodule
    if (!existsSync(join(source.topDir, '.git'))) continue
    const problem = existsSync(join(source.gitDir, 'HEAD'))
      ? await place(exec, submodule)
      : `keeps its history inside its own folder. Run "git submodule absorbgitdirs" in the checkout.`
    problems.push(...(problem ? [`The submodule ${path} ${problem}`] : await placeSubmodules(exec, own, source)))
  }
  return problems
}

async function place(exec: Exec, { commit, own, source }: Submodule): Promise<string | null> {
  if (!existsSync(join(own.topDir, '.git'))) {
    const cwd = dirname(own.topDir)
    // Outside a sparse checkout's folders.
    if (!existsSync(own.topDir)) return null
    await exec({ argv: ['mkdir', '-p', dirname(own.gitDir)], cwd }, { timeoutMs: MINUTE_MS })
    const clone = [
      'clone',
      '--quiet',
      '--no-checkout',
      `--separate-git-dir=${own.gitDir}`,
      '--',
      source.gitDir,
      own.topDir,
    ]
    const { code, stderr } = await plainGit(exec, cwd).attempt([...LOCAL, ...clone], [NO, FATAL])
    if (code !== 0) return `could not be copied: ${stderr.trim()}`
  }
  const git = plainGit(exec, own.topDir)
  const idOf = async (name: string): Promise<string> =>
    (await git.attempt(['rev-parse', '--quiet', '--verify', `${name}^{commit}`], [NO, FATAL])).stdout.toString().trim()
  const placed = await idOf(PLACED)
  if (placed === commit) return null
  const filled = existsSync(join(own.gitDir, 'index')) || placed !== ''
  const head = await idOf('HEAD')
  if (filled && head !== placed && head !== commit) return null
  if (!(await idOf(commit))) {
    const fetch = ['-c', 'protocol.version=2', 'fetch', '--quiet', '--no-recurse-submodules', source.gitDir, commit]
    if ((await git.attempt([...LOCAL, ...fetch], [NO, FATAL])).code !== 0)
      return `needs ${commit.slice(0, 7)}, which your copy lacks. Run "git submodule update" in the checkout.`
  }
  const { code, stderr } = await git.attempt(['checkout', '--quiet', '--detach', commit], [NO, FATAL])
  if (code !== 0) return `could not be moved to ${commit.slice(0, 7)}: ${stderr.trim()}`
  await git.bytes(['update-ref', PLACED, commit])
  return null
}

/** Commits made in a worktree's submodules exist nowhere else. This gives them to the checkout's copies, under `ref`. */
export async function handOverSubmodules(exec: Exec, worktree: Folders, checkout: Folders, ref: string): Promise<void> {
  for (const { own, source } of await submodulesOf(exec, worktree, checkout)) {
    if (!existsSync(join(own.topDir, '.git')) || !existsSync(join(source.gitDir, 'HEAD'))) continue
    const fetch = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', own.topDir]
    // The copy's own work tree is hidden from the sandbox.
    const env = { GIT_DIR: source.gitDir, GIT_WORK_TREE: source.gitDir }
    await plainGit(exec, own.topDir).bytes([...LOCAL, ...fetch, `+HEAD:${ref}`], { env })
    await handOverSubmodules(exec, own, source, ref)
  }
}
