import { createInterface } from 'node:readline'
import type { Readable, Writable } from 'node:stream'
import { messageOf } from '@shared/errors'

/** The calls that one end answers. Each takes one JSON value. */
export type Calls<T> = { [Name in keyof T]: (input: never) => unknown }

interface Message {
  id: number
  call?: string
  value?: unknown
  error?: string
}

/** Calls in both directions between two processes, as lines of JSON. */
export class Channel<Theirs extends Calls<Theirs>> {
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>()
  private lastId = 0
  private failure: Error | undefined

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly ours: object,
  ) {
    // A broken pipe means that the other process has gone, which its owner hears of by itself.
    output.on('error', () => undefined)
    createInterface({ input })
      .on('error', () => undefined)
      .on('line', (line) => void this.receive(line).catch(() => undefined))
  }

  call<Name extends keyof Theirs & string>(
    call: Name,
    value: Parameters<Theirs[Name]>[0],
  ): Promise<Awaited<ReturnType<Theirs[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure)
      this.waiting.set(++this.lastId, { resolve, reject })
      this.send({ id: this.lastId, call, value })
    })
  }

  /** Rejects every open and later call. */
  fail(error: Error): void {
    this.failure = error
    for (const call of this.waiting.values()) call.reject(error)
    this.waiting.clear()
  }

  private async receive(line: string): Promise<void> {
    const { id, call, value, error } = JSON.parse(line) as Message
    if (call === undefined) {
      if (error === undefined) this.waiting.get(id)?.resolve(value)
      else this.waiting.get(id)?.reject(new Error(error))
      this.waiting.delete(id)
    } else if (Object.hasOwn(this.ours, call)) {
      try {
        this.send({ id, value: await (this.ours as Record<string, (input: unknown) => unknown>)[call]?.(value) })
      } catch (thrown) {
        this.send({ id, error: messageOf(thrown) })
      }
    }
  }

  private send(message: Message): void {
    // Newer Node's readline also ends a line at these two, which JSON leaves as they are.
    const line = JSON.stringify(message).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')
    this.output.write(`${line}\n`)
  }
}
