import type { Socket } from 'node:net'
import { gitFailure, gitNotFound } from './failures'
import { requireFolder, SILENCE_LIMIT_MS, spawnHostGit } from './host-git'
import type { RepoLocation } from './types'

/** Long enough to span the steps between two agents. An idle repository has no process. */
const IDLE_MS = 3000
const HEADER = /^([0-9a-f]+) (\w+) (\d+)\n$/

export interface GitObject {
  id: string
  type: string
  bytes: number
  content: Buffer
}

/** A repository's objects, by any name that git knows. Null where there is no such object. */
export interface Objects {
  read(name: string): Promise<GitObject | null>
  /** Without reading its content. */
  info(name: string): Promise<Omit<GitObject, 'content'> | null>
}

type Mode = '--batch' | '--batch-check'

interface Request {
  name: string
  resolve(object: GitObject | null): void
  reject(error: Error): void
}

const running = new Map<string, CatFile>()

/** Starting git costs far more than a small read, so reads share a `git cat-file` on the host that stays for a while. */
export function objectsOf(location: RepoLocation): Objects {
  const ask = (mode: Mode, name: string): Promise<GitObject | null> =>
    new Promise((resolve, reject) => {
      if (/[\0\r\n]/.test(name)) resolve(null)
      else send(location, mode, { name, resolve, reject })
    })
  return { read: (name) => ask('--batch', name), info: (name) => ask('--batch-check', name) }
}

function send(location: RepoLocation, mode: Mode, request: Request): void {
  const key = [mode, location.gitDir, location.commonGitDir].join('\0')
  try {
    const catFile = running.get(key) ?? new CatFile(location, mode, () => running.delete(key))
    running.set(key, catFile)
    catFile.ask(request)
  } catch (error) {
    request.reject(error as Error)
  }
}

class CatFile {
  private readonly child: ReturnType<typeof spawnHostGit>
  private readonly waiting: Request[] = []
  private chunks: Buffer[] = []
  private missingBytes = 0
  private stderr = ''
  private timer: NodeJS.Timeout | undefined
  private retired = false

  constructor(
    private readonly location: RepoLocation,
    private readonly mode: Mode,
    private readonly onRetired: () => void,
  ) {
    const child = (this.child = spawnHostGit(location, ['cat-file', mode]))
    child.stdout.on('data', (chunk: Buffer) => this.receive(chunk))
    child.stderr.on('data', (chunk: Buffer) => (this.stderr = (this.stderr + chunk.toString()).slice(-2000)))
    child.stdin.on('error', () => undefined)
    child.on('error', () => this.fail(gitNotFound(), Infinity))
    child.on('close', () => this.fail(gitFailure(['cat-file'], this.stderr), 1))
    // Only the timer of an open request keeps this program alive.
    for (const handle of [child, ...(child.stdio.slice(0, 3) as Socket[])]) handle.unref()
  }

  ask(request: Request): void {
    const { stdin } = this.child
    if (this.waiting.length === 0) requireFolder(this.location.gitDir)
    if (this.waiting.push(request) === 1) this.restartTimer()
    stdin.cork()
    stdin.write(`${request.name}\n`)
    process.nextTick(() => stdin.uncork())
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk)
    this.missingBytes -= chunk.length
    if (this.missingBytes > 0) return
    let data = Buffer.concat(this.chunks)
    for (let start = data.indexOf('\n') + 1; start > 0; start = data.indexOf('\n') + 1) {
      const [, id, type = '', size] = HEADER.exec(data.toString('latin1', 0, start)) ?? []
      const end = id && this.mode === '--batch' ? start + Number(size) + 1 : start
      this.missingBytes = end - data.length
      if (this.missingBytes > 0) break
      this.waiting
        .shift()
        ?.resolve(id ? { id, type, bytes: Number(size), content: data.subarray(start, end - 1) } : null)
      data = data.subarray(end)
    }
    this.chunks = [data]
    this.restartTimer()
  }

  private restartTimer(): void {
    clearTimeout(this.timer)
    const silent = (): void => this.fail(gitFailure(['cat-file'], 'it did not finish in time'), Infinity)
    this.timer =
      this.waiting.length > 0 ? setTimeout(silent, SILENCE_LIMIT_MS) : setTimeout(() => this.retire(), IDLE_MS).unref()
  }

  /** Fails so many requests. Git dies on one damaged object, so the rest go to a new process. */
  private fail(error: Error, count: number): void {
    this.retire()
    for (const request of this.waiting.splice(0, count)) request.reject(error)
    for (const request of this.waiting.splice(0)) send(this.location, this.mode, request)
  }

  private retire(): void {
    clearTimeout(this.timer)
    if (this.retired) return
    this.retired = true
    this.onRetired()
    this.child.kill('SIGKILL')
  }
}
