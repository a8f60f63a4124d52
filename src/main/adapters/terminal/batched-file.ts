import { appendFileSync, closeSync, mkdirSync, openSync } from 'node:fs'
import { dirname } from 'node:path'

const BATCH_CHARS = 64 * 1024
/** How far a reader, or what survives a crash, can be behind. */
const FLUSH_MS = 200

/**
 * A new file, written in batches. The writes are synchronous: a queue in front of a slow disk would grow without
 * limit. The first failure stops all writing and is kept for `close`.
 */
export class BatchedFile {
  private fd: number | null = null
  private pending = ''
  private timer: NodeJS.Timeout | undefined
  private failure: Error | null = null

  constructor(path: string) {
    this.attempt(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
      this.fd = openSync(path, 'w', 0o600)
    })
  }

  write(text: string): void {
    if (this.fd === null || this.failure) return
    this.pending += text
    if (this.pending.length >= BATCH_CHARS) this.flush()
    else this.timer ??= setTimeout(() => this.flush(), FLUSH_MS)
  }

  /** Returns the first failure, if there was one. */
  close(): Error | null {
    this.flush()
    const { fd } = this
    this.fd = null
    if (fd !== null) this.attempt(() => closeSync(fd))
    return this.failure
  }

  private flush(): void {
    const { fd, pending } = this
    clearTimeout(this.timer)
    this.timer = undefined
    this.pending = ''
    if (fd !== null && pending) this.attempt(() => appendFileSync(fd, pending))
  }

  private attempt(action: () => void): void {
    try {
      action()
    } catch (error) {
      this.failure ??= error as Error
    }
  }
}
