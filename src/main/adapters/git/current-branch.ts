import { join } from 'node:path'
import { readPlainFile } from '../process/plain-file'
import type { RepoLocation } from './types'

const MAX_HEAD_BYTES = 64 * 1024

/** Null when HEAD is detached, the repository is gone, or its refs are in a reftable, which only git can read. */
export function currentBranch(location: RepoLocation): string | null {
  const head = readPlainFile(join(location.gitDir, 'HEAD'), MAX_HEAD_BYTES)?.content.toString() ?? ''
  const branch = /^ref: refs\/heads\/(\S+)/.exec(head)?.[1]
  return branch === undefined || branch === '.invalid' ? null : branch
}
