import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Environment, Exec } from '../process/command'
import { diskFull } from './failures'
import { fromRaw, gitOver, type Git } from './git'
import { objectsOf, type Objects } from './objects'
import { NO_PROGRAMS, pinnedEnv, PLAIN_ENV } from './settings'
import type { RepoLocation } from './types'

const COMMAND_LIMIT_MS = 10 * 60_000

/** Settings through which git could be told to overlook an edit, or to refuse a file. */
const SEE_EVERYTHING = [
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.untrackedCache=false',
  'core.splitIndex=false',
  'core.safecrlf=false',
]

export interface WorkspaceOptions {
  location: RepoLocation
  exec: Exec
  /** At the same path inside the sandbox and out. */
  tmpDir: string
  /** Begins the reflog message of every commit made here, which tells it from one of the user's. */
  mark?: string
}

/** What the operations on one checkout share. */
export interface WorkTree {
  location: RepoLocation
  /** In the sandbox, at the top of the work tree. */
  git: Git
  objects: Objects
  mark: string
  /** In a submodule or a nested repository. */
  gitInside(rawPath: string): Git
  /** Lends an empty folder and a git whose index is a file in it. That git knows nothing of sparse checkouts. */
  withScratch<T>(use: (scratch: Scratch) => Promise<T>): Promise<T>
}

export interface Scratch {
  dir: string
  indexFile: string
  git: Git
}

export function openWorkTree({ location, exec, tmpDir, mark = 'nightloop' }: WorkspaceOptions): WorkTree {
  const gitWith = (settings: string[], env: Environment, cwd = location.topDir): Git => {
    const flags = [...NO_PROGRAMS, ...SEE_EVERYTHING, ...settings].flatMap((setting) => ['-c', setting])
    return gitOver(async (args, options) => {
      const { code, stdout, stderr, timedOut } = await exec(
        {
          argv: ['git', ...flags, ...args],
          cwd: options.env?.GIT_WORK_TREE ?? cwd,
          env: { ...PLAIN_ENV, ...env, ...options.env },
        },
        { input: options.input, timeoutMs: options.timeoutMs ?? COMMAND_LIMIT_MS },
      )
      return timedOut ? { code: null, stdout, stderr: 'it did not finish in time' } : { code, stdout, stderr }
    })
  }
  const withScratch: WorkTree['withScratch'] = async (use) => {
    const dir = await mkdtemp(join(tmpDir, 'git-'))
    const indexFile = join(dir, 'index')
    const git = gitWith(['core.sparseCheckout=false', 'index.sparse=false'], {
      ...pinnedEnv(location),
      GIT_INDEX_FILE: indexFile,
    })
    try {
      return await use({ dir, indexFile, git })
    } finally {
      await rm(dir, { recursive: true, force: true })
    }
  }
  return {
    location,
    git: gitWith([], pinnedEnv(location)),
    objects: objectsOf(location),
    mark,
    gitInside(rawPath) {
      const dir = join(location.topDir, fromRaw(rawPath))
      return gitWith([], { GIT_DIR: join(dir, '.git'), GIT_WORK_TREE: dir }, dir)
    },
    withScratch: (use) => withScratch(use).catch(nameFullDisk),
  }
}

function nameFullDisk(error: NodeJS.ErrnoException): never {
  throw error.code === 'ENOSPC' ? diskFull() : error
}
