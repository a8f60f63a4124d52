import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { RepoLocation } from './types'

/** Reads a file that the agent could have replaced with a link to a secret, or with a pipe. Null unless it is plain. */
export function readPlainFile(file: string): { content: Buffer; modified: Date } | null {
  let descriptor: number
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  } catch {
    return null
  }
  try {
    const stats = fstatSync(descriptor)
    return stats.isFile() ? { content: readFileSync(descriptor), modified: new Date(Math.floor(stats.mtimeMs)) } : null
  } finally {
    closeSync(descriptor)
  }
}

/** Null when HEAD is detached, the repository is gone, or its refs are in a reftable, which only git can read. */
export function currentBranch(location: RepoLocation): string | null {
  const head = readPlainFile(join(location.gitDir, 'HEAD'))?.content.toString() ?? ''
  const branch = /^ref: refs\/heads\/(\S+)/.exec(head)?.[1]
  return branch === undefined || branch === '.invalid' ? null : branch
}
