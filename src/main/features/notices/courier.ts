import { DAY_MS, MINUTE_MS, SECOND_MS } from '@shared/format'
import type { Delivery, Outbox } from './outbox'
import type { Destination, Relay } from './webhooks'

const FIRST_RETRY_MS = SECOND_MS
const LONGEST_RETRY_MS = 5 * MINUTE_MS
/** A day of trying. Counted in attempts, so that time with the engine off or the machine asleep is not held against it. */
const MAX_FAILURES = DAY_MS / LONGEST_RETRY_MS
/** About half a minute of trying. */
const LASTING_FAILURES = 6

interface CourierOptions {
  outbox: Outbox
  send: Relay['send']
  /** `isLasting`: it was given up, or has failed too often to be a hiccup. */
  onResult(webhook: Destination, problem: string | null, isLasting: boolean): void
  /** An attempt has ended or a retry is due, so `deliver` has more to do. */
  onReady(): void
}

/** Takes the outbox to the webhooks: in order for each, and with none waiting for another. */
export class Courier {
  private readonly attempts = new Map<string, Promise<void>>()
  private timer: NodeJS.Timeout | undefined

  constructor(private readonly options: CourierOptions) {}

  deliver(webhooks: Destination[]): void {
    const now = Date.now()
    let nextAt = Infinity
    for (const webhook of webhooks) {
      const delivery = this.options.outbox.deliveries.find(({ url }) => url === webhook.url)
      if (!delivery || this.attempts.has(webhook.url)) continue
      if (delivery.dueAt > now) nextAt = Math.min(nextAt, delivery.dueAt)
      else this.attempts.set(webhook.url, this.attempt(webhook, delivery))
    }
    clearTimeout(this.timer)
    if (nextAt < Infinity) this.timer = setTimeout(() => this.options.onReady(), nextAt - now)
  }

  /** Waits for the calls under way: one cut short would be sent a second time. */
  async stop(): Promise<void> {
    clearTimeout(this.timer)
    await Promise.all(this.attempts.values())
  }

  private async attempt(webhook: Destination, delivery: Delivery): Promise<void> {
    const { outbox } = this.options
    const failure = await this.options.send(webhook, delivery.notice)
    const retryAfterMs = delivery.failures < MAX_FAILURES ? (failure?.retryAfterMs ?? null) : null
    if (retryAfterMs === null) outbox.remove([delivery])
    else {
      const waitMs = Math.max(retryAfterMs, FIRST_RETRY_MS * 2 ** delivery.failures)
      outbox.postpone(delivery, Date.now() + Math.min(waitMs, LONGEST_RETRY_MS))
    }
    this.attempts.delete(webhook.url)
    this.options.onResult(
      webhook,
      failure?.problem ?? null,
      retryAfterMs === null || delivery.failures === LASTING_FAILURES,
    )
    this.options.onReady()
  }
}
