import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

const PASSWORD = 'only-for-this-test'
const NOBODY = 65534
/** Gitea refuses to run as root. */
const AS_ROOT = process.getuid?.() === 0

export type Gitea = Awaited<ReturnType<typeof startGitea>>
export type GiteaUser = Gitea['admin']

/** A real Gitea on loopback, with a database of its own. `bin` is the folder that holds the program. */
export async function startGitea(bin: string) {
  const dir = mkdtempSync(join(tmpdir(), 'nl-gitea-'))
  const port = await freePort()
  const origin = `http://127.0.0.1:${port}`
  const config = join(dir, 'app.ini')
  writeFileSync(config, settings(dir, port), { mode: 0o666 })
  mkdirSync(join(dir, 'home'))
  const account = AS_ROOT ? { uid: NOBODY, gid: NOBODY } : {}
  for (const path of [dir, join(dir, 'home'), config]) chmodSync(path, 0o777)
  const env = { PATH: `${bin}:/usr/bin:/bin`, HOME: join(dir, 'home'), GITEA_WORK_DIR: dir }
  const options = { cwd: dir, env, ...account }

  const server = spawn(join(bin, 'gitea'), ['web', '--config', config], { ...options, stdio: 'pipe' })
  const exited = once(server, 'exit')
  await new Promise<void>((resolve, reject) => {
    let log = ''
    const hear = (chunk: Buffer) => (log += chunk.toString()).includes('Starting new Web server') && resolve()
    for (const stream of [server.stdout, server.stderr]) stream.on('data', hear)
    void exited.then(() => reject(new Error(`Gitea did not start:\n${log}`)), reject)
  })

  async function call<T>(authorization: string, method: string, path: string, body?: unknown): Promise<T> {
    const headers = { authorization, 'content-type': 'application/json' }
    const response = await fetch(`${origin}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) })
    const text = await response.text()
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`)
    return (text ? JSON.parse(text) : null) as T
  }

  async function logIn(name: string) {
    const login = `Basic ${btoa(`${name}:${PASSWORD}`)}`
    const makeToken = async (...scopes: string[]) =>
      (await call<{ sha1: string }>(login, 'POST', `users/${name}/tokens`, { name: scopes.join(), scopes })).sha1
    const token = await makeToken('all')
    const api = <T>(method: string, path: string, body?: unknown) => call<T>(`token ${token}`, method, path, body)
    return { name, token, makeToken, api }
  }

  const create = ['admin', 'user', 'create', '--config', config, '--admin', '--username', 'root']
  await promisify(execFile)(join(bin, 'gitea'), [...create, '--password', PASSWORD, '--email', 'root@a.test'], options)
  const admin = await logIn('root')
  return {
    origin,
    admin,
    async addUser(username: string) {
      const user = { username, password: PASSWORD, email: `${username}@a.test`, must_change_password: false }
      await admin.api('POST', 'admin/users', user)
      return logIn(username)
    },
    async stop() {
      server.kill('SIGKILL')
      await exited
      rmSync(dir, { recursive: true, force: true, maxRetries: 3 })
    },
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await promisify(server.close.bind(server))()
  return port
}

/** Pages of two make every list a test of paging. Nothing here reaches the network. */
const settings = (dir: string, port: number) => `RUN_USER = ${AS_ROOT ? 'nobody' : userInfo().username}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${dir}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[oauth2]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
logger.router.MODE =
`
