import type { Stats } from 'node:fs'
import { mkdir, readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { writeFile } from 'atomically'
import { messageOf } from '@shared/errors'
import type { Exec } from '../../process/command'
import { statOf } from '../../process/paths'
import { shell } from '../../process/shell'
import type { SandboxSpec } from '../sandbox'
import { isWorse } from './credentials'

/** A refreshed token voids the old one, so other repositories' loops must get it soon. */
const POLL_MS = 1000
const TIMEOUT_MS = 30_000
const MAX_BYTES = 1024 * 1024

const READ = `[ -f "$HOME/$1" ] && head -c ${MAX_BYTES + 1} "$HOME/$1"`
const WRITE = `to=$HOME/$1; umask 077; mkdir -p "\${to%/*}" && new=$(mktemp "$to.XXXXXX") && cat > "$new" && mv -f "$new" "$to"`

interface Credential {
  path: string
  shared: string
  /** What both sides held, and how their files looked, at the last exchange. */
  agreed?: Buffer
  seen?: string
  /** How they looked when the home's file was last found empty or cut short. */
  broken?: string
}

/**
 * Keeps each credential file of the private home equal to its copy in `loginsDir`. They are copies because CLIs replace
 * these files by renaming, which breaks a link or a mount. The home's side is read and written inside the sandbox.
 */
export class Logins {
  private readonly credentials: Credential[]
  private readonly timer = setInterval(() => void this.exchange(), POLL_MS).unref()
  private queue = Promise.resolve()
  private warned = false

  constructor(
    private readonly spec: Pick<SandboxSpec, 'agents' | 'loginsDir' | 'onWarning'>,
    private readonly homeDir: string,
    private readonly inside: Exec,
  ) {
    const agents = new Map(spec.agents.map((agent) => [agent.id, agent.credentialFiles]))
    this.credentials = [...agents].flatMap(([id, paths]) =>
      paths.map((path) => ({ path, shared: join(spec.loginsDir, id, path) })),
    )
  }

  exchange(): Promise<void> {
    return (this.queue = this.queue.then(async () => {
      for (const credential of this.credentials) await this.reconcile(credential).catch((error) => this.warn(error))
    }))
  }

  close(): Promise<void> {
    clearInterval(this.timer)
    return this.exchange()
  }

  private async reconcile(credential: Credential): Promise<void> {
    const [ownStat, sharedStat] = [statOf(join(this.homeDir, credential.path)), statOf(credential.shared)]
    const looks = [ownStat, sharedStat].map((stat) => stat && [stat.ino, stat.size, stat.ctimeMs].join()).join(' ')
    if (looks === credential.seen) return
    const own = ownStat && (await this.readOwn(credential.path))
    const shared = sharedStat && (await readFile(credential.shared))
    // The CLI may be half-way through writing it. A file that is still the same at the next exchange is replaced.
    if (ownStat && !own && credential.agreed && credential.broken !== looks) return void (credential.broken = looks)

    if (own && (!shared || (!own.equals(shared) && ownIsBetter(credential, own, shared, ownStat, sharedStat)))) {
      await mkdir(dirname(credential.shared), { recursive: true, mode: 0o700 })
      await writeFile(credential.shared, own, { mode: 0o600 })
      credential.agreed = own
    } else {
      if (shared && !own?.equals(shared)) await this.writeOwn(credential.path, shared)
      credential.agreed = shared
    }
    credential.seen = looks
  }

  private async readOwn(path: string): Promise<Buffer | undefined> {
    const { code, stdout } = await this.inside({ argv: shell(READ, path), cwd: '/' }, { timeoutMs: TIMEOUT_MS })
    return code === 0 && isWhole(stdout) ? stdout : undefined
  }

  private async writeOwn(path: string, input: Buffer): Promise<void> {
    const { code, stderr } = await this.inside({ argv: shell(WRITE, path), cwd: '/' }, { timeoutMs: TIMEOUT_MS, input })
    if (code !== 0) throw new Error(stderr.trim())
  }

  private warn(error: unknown): void {
    if (!this.warned) this.spec.onWarning(`The agent's login could not be shared with the sandbox: ${messageOf(error)}`)
    this.warned = true
  }
}

function ownIsBetter({ agreed }: Credential, own: Buffer, shared: Buffer, ownStat: Stats, sharedStat: Stats): boolean {
  // When two loops refresh one token, the loser blanks its file after the winner has written the good one.
  const [ownIsWorse, sharedIsWorse] = [
    isWorse(own.toString(), shared.toString()),
    isWorse(shared.toString(), own.toString()),
  ]
  if (ownIsWorse !== sharedIsWorse) return sharedIsWorse
  if (agreed?.equals(own)) return false
  // The change time, because a program can set the other times to what it likes.
  return agreed?.equals(shared) || ownStat.ctimeMs > sharedStat.ctimeMs
}

/** Going by the content, since a file that is named .json may be encrypted. */
function isWhole(content: Buffer): boolean {
  const text = content.toString().trim()
  return text !== '' && content.length <= MAX_BYTES && (!text.includes('{') || text.endsWith('}'))
}
