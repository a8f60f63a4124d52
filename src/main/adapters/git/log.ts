import type { Commit } from '@shared/model/diff'
import { PLAIN_DIFF } from './changes'
import type { Git } from './git'

const MAX_LISTED_COMMITS = 200

export async function describeCommits(git: Git, commits: string[]): Promise<(Commit & { parent: string | null })[]> {
  if (commits.length === 0) return []
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%H%x00%P%x00%an%x00%aI%x00%s']
  const args = ['rev-list', '--ignore-missing', '--no-walk=unsorted', ...format, '--stdin']
  return (await git.lines(args, { input: `${commits.join('\n')}\n` })).map((line) => {
    const [id = '', parents = '', author = '', at = '', subject = ''] = line.split('\0')
    return { id, parent: parents.split(' ')[0] || null, author, at, subject }
  })
}

export async function commitsTouching(
  git: Git,
  from: string | null,
  to: string,
  paths: string[],
): Promise<(Commit & { files: string[] })[]> {
  const range = [
    '--no-merges',
    '--reverse',
    `--max-count=${MAX_LISTED_COMMITS}`,
    to,
    ...(from ? [`^${from}`] : []),
    '--',
  ]
  const commits = await describeCommits(git, await git.lines(['rev-list', ...range]))
  if (commits.length === 0) return []
  const input = commits.map(({ id }) => `${id}\n`).join('')
  const args = ['diff-tree', '--stdin', '-r', '-z', '--root', '--raw', '--no-renames', ...PLAIN_DIFF]
  const fields = await git.fields(args, { input })
  const wanted = new Set(paths)
  const files = new Map<string, string[]>()
  let touched: string[] = []
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? ''
    if (!field.startsWith(':')) files.set(field, (touched = []))
    else if (wanted.has(fields[++at] ?? '')) touched.push(fields[at] ?? '')
  }
  return commits
    .map(({ id, subject, author, at }) => ({ id, subject, author, at, files: files.get(id) ?? [] }))
    .filter((commit) => commit.files.length > 0)
}
