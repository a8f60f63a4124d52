import { lstat, readdir, readFile, readlink, realpath, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { isWithin } from '../process/paths'
import { systemOutput } from '../process/system-program'
import { currentBranch } from './current-branch'
import type { RepoLocation } from './types'

/** An editor's refresh, or a git library that is no process of its own, holds a lock for less than this. */
const BRIEF_LOCK_MS = 2000
const POLL_MS = 50
/** Commands that live long beside a repository and lock nothing. */
const HARMLESS = /\0(cat-file|fsmonitor--daemon|credential-cache--daemon|log|diff|show|blame)\0/

/** Removes the locks that a dead git left. Returns why not, when a live one may hold them. */
export async function clearStaleLocks(location: RepoLocation): Promise<string | null> {
  const branch = currentBranch(location)
  const locks = [
    join(location.gitDir, 'index.lock'),
    join(location.gitDir, 'HEAD.lock'),
    ...(branch ? [join(location.commonGitDir, 'refs', 'heads', `${branch}.lock`)] : []),
  ]
  for (const lock of locks) {
    if (!(await outlasts(lock))) continue
    // The agent can make a folder on the way a link to anywhere.
    if (!isWithin(await realpath(dirname(lock)), location.commonGitDir)) continue
    if (await isGitRunningIn(location.topDir)) {
      return `Another git command is at work here and holds ${lock}. Let it finish, or close the editor that it waits for.`
    }
    await rm(lock, { force: true })
  }
  return null
}

async function outlasts(lock: string): Promise<boolean> {
  for (let waitedMs = 0; ; waitedMs += POLL_MS) {
    const stats = await lstat(lock).catch(() => null)
    if (!stats) return false
    if (Math.max(waitedMs, Date.now() - stats.mtimeMs) >= BRIEF_LOCK_MS) return true
    await delay(POLL_MS)
  }
}

async function isGitRunningIn(topDir: string): Promise<boolean> {
  const list = (program: string, args: string[]): Promise<string> => systemOutput(program, args).catch(() => '')
  // Windows does not say where a process works, so any git counts.
  if (process.platform === 'win32')
    return (await list('tasklist.exe', ['/FI', 'IMAGENAME eq git.exe'])).includes('git.exe')
  // Git moves to the top of the work tree before it does anything.
  if (process.platform !== 'linux') {
    return (await list('/usr/sbin/lsof', ['-a', '-c', '/^git$/', '-d', 'cwd', '-Fn']))
      .split('\n')
      .includes(`n${topDir}`)
  }
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    if ((await readlink(`/proc/${pid}/cwd`).catch(() => null)) !== topDir) continue
    const command = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')
    if (/^([^\0]*\/)?git\0/.test(command) && !HARMLESS.test(command)) return true
  }
  return false
}
