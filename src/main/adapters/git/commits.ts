import { gitFailure } from './failures'
import { FATAL, NO, type Git } from './git'
import type { Objects } from './objects'

/** An iteration makes fewer commits than this. */
const MAX_LINE_COMMITS = 20

/** The commits after `from`, oldest first, where a few commits with no merge lead from it to `to`. Otherwise null. */
export async function linearHistory(
  objects: Objects,
  from: string | null,
  to: string | null,
): Promise<string[] | null> {
  const line: string[] = []
  for (let next = to; from !== null && next !== null && line.length < MAX_LINE_COMMITS;) {
    const commit = await objects.read(next)
    if (commit?.type !== 'commit') break
    if (commit.id === from) return line
    line.unshift(commit.id)
    next = /^tree \w+\nparent (\w+)\n(?!parent )/.exec(commit.content.toString())?.[1] ?? null
  }
  return null
}

export async function commitsBetween(git: Git, from: string | null, to: string | null): Promise<string[]> {
  if (to === null || from === to) return []
  return git.lines([
    'rev-list',
    '--reverse',
    '--topo-order',
    '--end-of-options',
    to,
    ...(from ? [`^${from}`] : []),
    '--',
  ])
}

/** False too when either commit no longer exists. */
export async function isAncestor(git: Git, ancestor: string, descendant: string): Promise<boolean> {
  const args = ['merge-base', '--is-ancestor', '--end-of-options', ancestor, descendant]
  const { code, stderr } = await git.attempt(args, [NO, FATAL])
  if (code !== FATAL || /Not a valid (commit|object) name/.test(stderr)) return code === 0
  throw gitFailure(args, stderr)
}

export async function anyPushed(git: Git, commits: string[]): Promise<boolean> {
  if (commits.length === 0) return false
  const input = `${commits.join('\n')}\n`
  const local = new Set(await git.lines(['rev-list', '--stdin', '--not', '--remotes'], { input }))
  return commits.some((commit) => !local.has(commit))
}

export async function notIn(git: Git, head: string | null, commits: string[]): Promise<Set<string>> {
  if (head === null || commits.length === 0) return new Set(commits)
  const beyond = new Set(await git.lines(['rev-list', '--stdin'], { input: `${commits.join('\n')}\n^${head}\n` }))
  return new Set(commits.filter((commit) => beyond.has(commit)))
}

export async function hasObject(git: Git, id: string): Promise<boolean> {
  return (await git.attempt(['cat-file', '-e', '--end-of-options', id], [NO, FATAL])).code === 0
}

/** Null where they have no history in common. */
export async function mergeBase(git: Git, one: string, other: string): Promise<string | null> {
  const { code, stdout } = await git.attempt(['merge-base', '--end-of-options', one, other], [NO])
  return code === NO ? null : stdout.toString().trim()
}
