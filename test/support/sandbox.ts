import { execFileSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { createServer, get, type RequestListener } from 'node:http'
import type { AddressInfo, ListenOptions } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { Launch } from '@main/adapters/process/command'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import type { AgentNeeds, SandboxSession, SandboxSpec } from '@main/adapters/sandboxes/sandbox'
import { removeFolder } from '@main/adapters/sandboxes/session-folder'
import { runInTerminal } from '@main/adapters/terminal/pty'
import { DEFAULT_REPO_SETTINGS, type SandboxKind } from '@shared/model/settings'

export const PATIENT = { timeoutMs: 150_000 }
export const AGENT: AgentNeeds = { id: 'custom', executable: null, hosts: [], credentialFiles: [], configPaths: [] }

export type SpecChanges = Partial<Omit<SandboxSpec, 'settings'>> & { settings?: Partial<SandboxSpec['settings']> }

/** A scratch user with a home, a data folder and a repository whose name a shell would trip over. */
export function scratchUser(kind: SandboxKind, defaults: SpecChanges = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'nightloop-sandbox-')))
  const sessions: SandboxSession[] = []
  onTestFinished(async () => {
    await Promise.all(sessions.map((session) => session.close()))
    await removeFolder(root)
  })
  const home = join(root, 'home')
  const data = join(home, 'data')
  const hostEnv = { PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(':'), HOME: home, ...defaults.hostEnv }
  const refused: string[] = []
  const warnings: string[] = []

  /** Relative to the home. What starts with #! is executable. */
  const write = (files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(home, path)), { recursive: true })
      writeFileSync(join(home, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
    }
  }
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, env: hostEnv, encoding: 'utf8', stdio: 'pipe' }).trim()
  const addRepo = (name: string) => {
    const dir = join(home, name)
    write({ [`${name}/a.txt`]: 'a\n' })
    for (const args of ['init -qb main', 'add -A', 'commit -qm Start']) git(dir, ...args.split(' '))
    const gitDir = join(dir, '.git')
    return { tag: name, projectDir: dir, topDir: dir, gitDir, commonGitDir: gitDir, stateDir: join(data, name) }
  }
  write({ '.gitconfig': '[user]\nname = Test "T" User\nemail = test@example.com\n', 'data/token': 'decoy' })
  const first = addRepo("it's $a [repo]")

  const spec = (changes: SpecChanges = {}): SandboxSpec => ({
    ...first,
    readOnly: false,
    loginsDir: join(data, 'logins'),
    hidden: [data],
    readable: [],
    agents: [AGENT],
    onHostRefused: (host) => refused.push(host),
    onWarning: (message) => warnings.push(message),
    ...defaults,
    ...changes,
    hostEnv: { ...hostEnv, ...changes.hostEnv },
    settings: { ...DEFAULT_REPO_SETTINGS, ...defaults.settings, ...changes.settings },
  })
  async function open(changes?: SpecChanges) {
    const session = await sandboxes[kind].open(spec(changes))
    sessions.push(session)
    const sh = async (script: string, ...values: string[]) => {
      const { code, stdout, stderr } = await session.exec({ argv: ['sh', '-c', script, 'sh', ...values] }, PATIENT)
      return { code, out: stdout.toString().trim(), stderr }
    }
    return { ...session, sh }
  }
  return { kind, root, home, data, repo: first.topDir, hostEnv, refused, warnings, write, git, addRepo, spec, open }
}

export function inTerminal(launch: Launch) {
  let text = ''
  const terminal = runInTerminal(launch, { onData: (more) => (text += more) })
  onTestFinished(() => terminal.end(0))
  return Object.assign(terminal, { text: () => text })
}

/** An argument for `sleep` by which a test finds its own processes, in whatever namespace they run. */
export function uniqueSeconds() {
  return String(randomInt(1e8, 1e9))
}

export function countSleepers(seconds: string) {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' }).split('\n')
  return lines.filter((line) => line.trim() === `sleep ${seconds}`).length
}

/** A server of the test's own on the host. */
export async function hostServer(address: ListenOptions = { host: '127.0.0.1', port: 0 }, answer?: RequestListener) {
  const requests: string[] = []
  const server = createServer((request, response) => {
    requests.push(request.url ?? '')
    if (answer) answer(request, response)
    else response.end('from the host')
  })
  await new Promise<void>((resolve, reject) => server.on('error', reject).listen(address, resolve))
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections())
  onTestFinished(close)
  return { port: (server.address() as AddressInfo).port, requests, close }
}

/** Null when nothing answers. Node 20's `fetch` can hang on a connection that is closed at once. */
export function pageAt(port: number, path = '/') {
  return new Promise<string | null>((resolve) => {
    get({ host: '127.0.0.1', port, path, agent: false }, (response) => resolve(readText(response))).on('error', () =>
      resolve(null),
    )
  })
}

export async function freePort() {
  const { port, close } = await hostServer()
  await close()
  return port
}
