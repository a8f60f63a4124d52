import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { attachEngine } from '@main/api/host/attach-engine'
import { testUser } from './cli-user'

export interface CommandOptions {
  /** Defaults to the scratch folder. */
  cwd?: string
  env?: Record<string, string>
}

export interface CommandResult {
  code: number | null
  stdout: string
  stderr: string
}

export interface RunningCommand {
  child: ChildProcessWithoutNullStreams
  done: Promise<CommandResult>
  /** Resolves once standard output matches, and rejects if the command ends first. */
  waitFor(pattern: RegExp): Promise<RegExpMatchArray>
}

export interface CliOptions {
  /** Runs as nobody when the tests run as root. Call `own` on each folder made for it. */
  unprivileged?: boolean
  /** Added to a small environment that has nothing of the caller's but PATH. */
  env?: Record<string, string>
  /** An installed command, in place of this checkout's build. */
  command?: string[]
}

export type TestCli = ReturnType<typeof createCli>

/** The built command, with a home and a data folder of its own. Call `dispose` afterwards. */
export function createCli(options: CliOptions = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'nl-')))
  const home = join(scratch, 'home')
  const dataFolder = join(scratch, 'data')
  const user = testUser(options.unprivileged ?? false, scratch)
  chmodSync(scratch, 0o755)
  mkdirSync(home)
  writeFileSync(join(home, '.gitconfig'), '[user]\n\tname = Test\n\temail = test@example.com\n')
  user.own(scratch)

  const node = user.readable(process.execPath)
  const command = options.command ?? [node, join(user.packageRoot(), 'out/main/cli.js')]
  const env = {
    PATH: [dirname(node), process.env.PATH].join(delimiter),
    HOME: home,
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    NIGHTLOOP_HOME: dataFolder,
    ...options.env,
  }
  const started: RunningCommand[] = []

  function start(args: string[], { cwd = scratch, env: extra }: CommandOptions = {}): RunningCommand {
    const child = spawn(command[0]!, [...command.slice(1), ...args], { cwd, env: { ...env, ...extra }, ...user.ids })
    const output = { stdout: '', stderr: '' }
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text))
    const done = new Promise<CommandResult>((resolve, reject) => {
      child.on('close', (code) => resolve({ code, ...output })).on('error', reject)
    })
    const waitFor = (pattern: RegExp) =>
      new Promise<RegExpMatchArray>((resolve, reject) => {
        const look = () => {
          const match = output.stdout.match(pattern)
          if (match) resolve(match)
        }
        child.stdout.on('data', look)
        look()
        done.then((result) => reject(new Error(`It ended without ${pattern}: ${JSON.stringify(result)}`)), reject)
      })
    started.push({ child, done, waitFor })
    return { child, done, waitFor }
  }

  function run(args: string[], commandOptions?: CommandOptions) {
    const { child, done } = start(args, commandOptions)
    child.stdin.end()
    return done
  }

  return {
    scratch,
    home,
    dataFolder,
    env,
    command,
    own: user.own,
    readable: user.readable,
    start,
    run,

    /** Adds `--json`, expects success and parses the output. */
    async json(args: string[], commandOptions?: CommandOptions) {
      const result = await run([...args, '--json'], commandOptions)
      if (result.code !== 0) throw new Error(`nightloop ${args.join(' ')} failed: ${JSON.stringify(result)}`)
      return JSON.parse(result.stdout)
    },

    /** Starts `serve`. `url` opens the UI, token included. */
    async serve(args: string[] = [], commandOptions?: CommandOptions) {
      const running = start(['serve', ...args], commandOptions)
      const [url, origin, token] = await running.waitFor(/(http:\/\/127\.0\.0\.1:\d+)\/#token=([\w-]+)(?=\s)/)
      return { ...running, url, origin: origin!, token: token! }
    },

    /** Ends the commands started here and the engine that they started, and removes the scratch folder. */
    async dispose() {
      for (const { child } of started) child.kill()
      await Promise.allSettled(started.map(({ done }) => done))
      const engine = await attachEngine(dataFolder)
      if (engine && engine.process.pid !== process.pid) await endProcess(engine.process.pid)
      await engine?.close()
      await rm(scratch, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

/** A zombie that nobody has collected yet is not running. */
export function isRunning(pid: number) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout)
}

async function endProcess(pid: number) {
  process.kill(pid)
  while (isRunning(pid)) await sleep(50)
}

/** The events that `run --json` printed. */
export function jsonLines(stdout: string) {
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
}
