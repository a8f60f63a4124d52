import { setTimeout as delay } from 'node:timers/promises'
import type { Listening } from '@shared/contract/replies'
import { MINUTE_MS, SECOND_MS } from '@shared/format'
import type { PostFailure } from '../notices/post'

/** Both services say something every minute or sooner, so longer silence is a dead connection, as after sleep. */
const SILENCE_MS = 100 * SECOND_MS
const CONFIRMATION_TRIES = 3

/** A service's refusal, in words that hold no address or token. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly retryAfterMs: number | null = null,
  ) {
    super(message)
  }
}

/** The message of any other error is left out: `fetch` may quote the address, which holds the secret. */
export function failureFrom(error: unknown): PostFailure {
  if (error instanceof Refusal) return { problem: error.message, retryAfterMs: error.retryAfterMs }
  const code = (error as { cause?: { code?: string } }).cause?.code ?? 'no answer'
  return { problem: `It could not be reached (${code}). Check the network.`, retryAfterMs: 0 }
}

export interface Connection {
  signal: AbortSignal
  /** The service has answered. `problem` is what would still keep a reply from arriving. */
  alive(problem?: string | null): void
}

/** Keeps one connection to a service open until it is stopped. */
export class Listener {
  state: Listening = { connected: false, problem: null }
  readonly done: Promise<void>
  private readonly stopping = new AbortController()

  constructor(
    private readonly listen: (connection: Connection) => Promise<void>,
    private readonly onChange: (state: Listening) => void,
  ) {
    this.done = this.loop()
  }

  stop(): void {
    this.stopping.abort()
  }

  private async loop(): Promise<void> {
    const { signal: stopped } = this.stopping
    for (let failures = 0; !stopped.aborted; failures++) {
      const attempt = new AbortController()
      const abort = (): void => attempt.abort()
      const watchdog = setTimeout(abort, SILENCE_MS)
      const startedAt = Date.now()
      stopped.addEventListener('abort', abort)
      const alive = (problem: string | null = null): void => {
        watchdog.refresh()
        this.report({ connected: true, problem })
      }
      const failure = await this.listen({ signal: attempt.signal, alive }).then(() => null, failureFrom)
      clearTimeout(watchdog)
      stopped.removeEventListener('abort', abort)
      if (stopped.aborted) return
      this.report({ connected: false, problem: failure?.problem ?? null })
      // By how long it lasted, so that a server which accepts and hangs up at once is not asked every second.
      if (Date.now() - startedAt > MINUTE_MS) failures = 0
      const waitMs = Math.max(Math.min(SECOND_MS * 2 ** failures, MINUTE_MS), failure?.retryAfterMs ?? 0)
      await delay(waitMs, undefined, { signal: stopped }).catch(() => {})
    }
  }

  private report(state: Listening): void {
    if (state.connected === this.state.connected && state.problem === this.state.problem) return
    this.state = state
    this.onChange(state)
  }
}

/** A confirmation skips the outbox, where quiet hours would hold it. One that fails does not undo the reply. */
export async function confirm(send: () => Promise<PostFailure | null>, signal: AbortSignal): Promise<void> {
  for (let tries = 1; ; tries++) {
    const failure = await send()
    if (!failure || failure.retryAfterMs === null || tries === CONFIRMATION_TRIES || signal.aborted) return
    await delay(Math.max(tries * SECOND_MS, failure.retryAfterMs), undefined, { signal }).catch(() => {})
  }
}
