import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { readPlainFile } from '../process/plain-file'
import type { RepoLocation } from './types'

const MAX_HEAD_BYTES = 64 * 1024

/** Null when HEAD is detached, the repository is gone, or its refs are in a reftable, which only git can read. */
export function currentBranch(location: Pick<RepoLocation, 'gitDir'>): string | null {
  const branch = /^ref: refs\/heads\/(\S+)/.exec(headFile(location.gitDir))?.[1]
  return branch === undefined || branch === '.invalid' ? null : branch
}

/** False also where only git can tell. */
export function isDetached({ gitDir }: RepoLocation): boolean {
  return /^[0-9a-f]{40,64}$/.test(headFile(gitDir).trim())
}

function headFile(gitDir: string): string {
  return readPlainFile(join(gitDir, 'HEAD'), MAX_HEAD_BYTES)?.content.toString() ?? ''
}

/** The branch of a folder that may not be registered. It follows a `.git` file unchecked, so it is only a hint. */
export function branchAt(dir: string): string | null {
  const dotGit = join(dir, '.git')
  if (!existsSync(dotGit)) return dirname(dir) === dir ? null : branchAt(dirname(dir))
  const link = /^gitdir: (.+)/.exec(readPlainFile(dotGit, MAX_HEAD_BYTES)?.content.toString() ?? '')?.[1]
  return currentBranch({ gitDir: link === undefined ? dotGit : resolve(dir, link) })
}
