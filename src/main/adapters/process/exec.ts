import type { ChildProcess } from 'node:child_process'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import spawn from 'cross-spawn'
import type { Environment, Exec, ExecOptions, ExecResult, Launch } from './command'
import { recordDescendants } from './descendants'
import { endTree } from './end-tree'
import { randomMark, withMarks } from './marks'
import { Output } from './output'
import { lineForCmd } from './shell'

/** Between TERM and KILL for a command that timed out, was aborted or left something running. */
export const EXEC_GRACE_MS = 2000
/** How long a finished command's pipes may be held open by a process that outlives it. */
const PIPE_WAIT_MS = 1000
/** What a shell reports for a program that is missing, and for one that cannot be run. */
const NOT_FOUND = 127
const NOT_RUNNABLE = 126

export interface HostDefaults {
  cwd: string
  env: Environment
  /** Skips the search for what a finished command left running: for git, and for clients that start a daemon. */
  keepLeftovers?: boolean
}

/** Runs commands on the host, unconfined, with no shell. A missing program gives code 127, as in a shell. */
export function hostExec(defaults: HostDefaults): Exec {
  return (command, options) => {
    const [file = '', ...args] = command.argv
    const cwd = resolve(defaults.cwd, command.cwd ?? '.')
    const launch = hostLaunch({ file, args, cwd, env: { ...defaults.env, ...command.env } })
    return execLaunch(launch, options, defaults.keepLeftovers)
  }
}

/** Gives a command line a mark of its own, by which `end` finds its tree. */
export function hostLaunch(line: Omit<Launch, 'end'>): Launch {
  const mark = randomMark()
  return { ...line, env: withMarks(line.env, mark), end: (pid, graceMs) => endTree({ pid, mark }, graceMs) }
}

/** Runs a launch on pipes. */
export async function execLaunch(launch: Launch, options: ExecOptions, keepLeftovers = false): Promise<ExecResult> {
  const output = new Output(options.onOutput)
  if (options.signal?.aborted) return output.result(launch.file, null, false)
  const windows = process.platform === 'win32'
  const line = windows ? lineForCmd(launch.file, launch.args) : null
  const child = spawn(line ?? launch.file, line === null ? launch.args : [], {
    shell: line !== null,
    cwd: launch.cwd,
    env: launch.env,
    stdio: [options.input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    detached: !windows,
    windowsHide: true,
  })
  if (child.pid !== undefined && !keepLeftovers) recordDescendants(child.pid, launch)
  const closed = new Promise<void>((done) => child.once('close', () => done()))
  const exited = new Promise<number | null>((done) => {
    child.once('exit', done)
    child.on('error', (error: NodeJS.ErrnoException) => {
      output.add('stderr', Buffer.from(`${whyNotStarted(error, launch)}\n`))
      done(error.code === 'ENOENT' ? NOT_FOUND : NOT_RUNNABLE)
    })
  })

  let ending: Promise<void> | undefined
  let timedOut = false
  const end = (): void => {
    if (child.pid !== undefined) ending ??= launch.end(child.pid, EXEC_GRACE_MS)
    // A failure is thrown below, once the command has exited.
    ending?.catch(() => undefined)
  }
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.on('data', (chunk: Buffer) => {
      output.add(stream, chunk)
      if (output.overflowed) end()
    })
  }
  // A command may exit without reading its input.
  child.stdin?.on('error', () => undefined).end(options.input)
  const timer = setTimeout(() => {
    timedOut = !ending
    end()
  }, options.timeoutMs)
  options.signal?.addEventListener('abort', end)

  const code = await exited
  clearTimeout(timer)
  options.signal?.removeEventListener('abort', end)
  if (!keepLeftovers) end()
  await ending
  await drain(child, closed)
  return output.result(launch.file, code, timedOut)
}

async function drain(child: ChildProcess, closed: Promise<void>): Promise<void> {
  // The immediate follows one more round of reads, so that a stalled event loop costs no output.
  const timer = setTimeout(() => setImmediate(() => child.stdio.forEach((pipe) => pipe?.destroy())), PIPE_WAIT_MS)
  await closed
  clearTimeout(timer)
}

function whyNotStarted(error: NodeJS.ErrnoException, { file, cwd }: Launch): string {
  if (!existsSync(cwd)) return `The folder ${cwd} does not exist.`
  return error.code === 'ENOENT' ? `${file}: command not found` : `${file}: cannot be run (${error.code})`
}
