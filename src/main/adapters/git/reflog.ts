import { join } from 'node:path'
import { lstatOf } from '../process/paths'
import { readPlainFile } from '../process/plain-file'
import type { RepoLocation } from './types'

const MAX_REFLOG_BYTES = 64 * 1024 * 1024

/** One move of a ref. Null is a ref that did not exist. */
export interface ReflogEntry {
  from: string | null
  to: string | null
  message: string
}

function fileOf(location: RepoLocation, branch: string | null): string {
  return branch === null
    ? join(location.gitDir, 'logs', 'HEAD')
    : join(location.commonGitDir, 'logs', 'refs', 'heads', branch)
}

/** Where the next entry of the branch's reflog will begin. Null stands for a detached HEAD. */
export function reflogEnd(location: RepoLocation, branch: string | null): number {
  return lstatOf(fileOf(location, branch))?.size ?? 0
}

/** The entries since a position, oldest first. Null where git keeps no such file, or has shortened it. */
export function readReflog(location: RepoLocation, branch: string | null, position: number): ReflogEntry[] | null {
  return entriesIn(fileOf(location, branch), position)
}

export function entriesIn(file: string, position = 0): ReflogEntry[] | null {
  const content = readPlainFile(file, MAX_REFLOG_BYTES)?.content
  if (!content || (position > 0 && content.toString('latin1', position - 1, position) !== '\n')) return null
  const lines = content.toString('utf8', position).matchAll(/^([\da-f]{40,64}) ([\da-f]{40,64}) [^\t\n]*\t?(.*)$/gm)
  const commit = (id = ''): string | null => (/^0+$/.test(id) ? null : id)
  return [...lines].map(([, from, to, message = '']) => ({ from: commit(from), to: commit(to), message }))
}
