import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { simpleGit } from 'simple-git'
import { messageOf, NightloopError } from '@shared/errors'
import type { Environment } from '../process/command'
import { cleanEnvironment, pick } from '../process/environment'
import { distrust, forHost } from '../process/host-path'
import { gitNotFound } from './failures'
import { gitOver, type Git, type GitOptions, type GitResult } from './git'
import { NO_PROGRAMS, nowhere, pinnedEnv, PLAIN_ENV } from './settings'
import type { RepoLocation } from './types'

/** A config file can be made a pipe that never ends. */
export const SILENCE_LIMIT_MS = 120_000

const INHERITED = /^(PATH|HOME|XDG_CONFIG_HOME|TMPDIR|TEMP|TMP|USERPROFILE|HOMEDRIVE|HOMEPATH|SYSTEMROOT|SUDO_UID)$/i

/** Settings through which a repository could pass text off as binary. */
const HONEST_DIFFS = ['core.attributesFile=/dev/null', 'core.bigFileThreshold=512m']

/** Git on the host, in any folder. It can reach no remote, so a missing object cannot start a fetch. */
export function hostGitIn(dir: string, env: Environment = {}, settings: string[] = []): Git {
  return gitOver((args, options) => run(dir, args, { ...options, env: { ...env, ...options.env } }, settings))
}

/** Git on the host that sees a repository's objects and refs, and neither its work tree nor its index. */
export function hostGit(location: RepoLocation, settings: string[] = []): Git {
  return hostGitIn(location.gitDir, objectsOnly(location), settings)
}

/** As `hostGit`, for a command that goes on reading its input, which simple-git cannot drive. */
export function spawnHostGit(location: RepoLocation, args: string[]): ChildProcessWithoutNullStreams {
  requireFolder(location.gitDir)
  const flags = NO_PROGRAMS.flatMap((setting) => ['-c', setting])
  // Its own process group keeps a Ctrl+C in the terminal from it. It ends when its input does.
  const options = { cwd: '/', detached: process.platform !== 'win32', windowsHide: true }
  return spawn('git', [...flags, ...args], { ...options, env: environmentWith(objectsOnly(location)) })
}

function objectsOnly(location: RepoLocation): Environment {
  // Every registered repository has a reader, so each is named here before any program is looked for.
  for (const folder of [location.topDir, location.commonGitDir]) distrust(folder)
  return { ...pinnedEnv(location), GIT_WORK_TREE: location.gitDir, GIT_INDEX_FILE: nowhere(location) }
}

function environmentWith(own: Environment = {}): Environment {
  const inherited = forHost(pick(cleanEnvironment(process.env), (name) => INHERITED.test(name)))
  return { ...inherited, ...PLAIN_ENV, GIT_ALLOW_PROTOCOL: 'none', ...own }
}

export function requireFolder(dir: string): void {
  if (existsSync(dir)) return
  throw new NightloopError(
    'not-found',
    `${dir} is gone. If the repository was moved, point Nightloop at its new place.`,
  )
}

/** For the few commands that write a ref on the host, which would fire the hooks that the config defines. */
export async function hostGitForRefs(location: RepoLocation): Promise<Git> {
  const keys = await hostGit(location).fields(['config', '--list', '--name-only', '-z'])
  const hooks = keys.filter((key) => /^hook\..+\.command$/.test(key))
  return hostGit(
    location,
    hooks.map((key) => key.replace(/command$/, 'enabled=false')),
  )
}

async function run(dir: string, args: string[], options: GitOptions, settings: string[]): Promise<GitResult> {
  requireFolder(dir)
  const env = environmentWith(options.env)
  const config = [...NO_PROGRAMS, ...HONEST_DIFFS, ...settings]
  let code: number | undefined
  let printed: Promise<[Buffer, Buffer]> | undefined
  const git = simpleGit({
    // Not the repository: Windows looks for git.exe in the working folder first.
    baseDir: '/',
    config,
    allowConfig: config.map((setting) => setting.slice(0, setting.lastIndexOf('='))),
    allowEnvironment: Object.keys(env),
    unsafe: { allowUnsafeConfigPaths: true, allowUnsafeProtocolOverride: true },
    // With `onExit: false` it leaks a promise for every command. So it may finish early, and the output is read here.
    completion: { onClose: true, onExit: true },
    timeout: { block: SILENCE_LIMIT_MS },
    input: () => options.input,
    errors(error, { exitCode }) {
      // Node reports a failed spawn with a negative code.
      if (exitCode === null || exitCode < 0) return error
      code = exitCode
      return undefined
    },
  })
  git.env(env).outputHandler((_command, stdout, stderr) => {
    printed = Promise.all([allOf(stdout as Readable), allOf(stderr as Readable)])
    // simple-git waits 50 ms more for a command that printed nothing. An empty chunk counts as output.
    queueMicrotask(() => stderr.emit('data', Buffer.alloc(0)))
  })
  const failure = await git.raw(['-C', dir, ...args]).then(() => 'it gave no result', messageOf)
  if (code !== undefined && printed) {
    const [stdout, stderr] = await printed
    return { code, stdout, stderr: stderr.toString() }
  }
  if (failure.includes('ENOENT')) throw gitNotFound()
  throw new NightloopError('internal', `git ${args[0]} did not finish: ${failure}`)
}

/** Listens beside simple-git, which has set the stream flowing. */
function allOf(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = []
  stream.on('data', (chunk: Buffer) => chunks.push(chunk))
  return new Promise((resolve) => stream.on('close', () => resolve(Buffer.concat(chunks))))
}
