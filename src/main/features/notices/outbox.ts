import { z } from 'zod'
import { messageOf } from '@shared/errors'
import { Notice } from '@shared/model/inbox'

const MAX_DELIVERIES = 1000
const REMEMBERED_IDS = 500

const Delivery = z.object({
  notice: Notice,
  /** The webhook's address; null for the desktop. */
  url: z.string().nullable(),
  failures: z.number(),
  dueAt: z.number(),
  /** Quiet hours kept it back. */
  held: z.boolean(),
})
export type Delivery = z.infer<typeof Delivery>

const Result = z.object({ at: z.string(), problem: z.string().nullable() })

const Saved = z.object({
  deliveries: z.array(Delivery),
  published: z.array(z.string()),
  /** The latest call to each webhook, by its address. */
  results: z.record(z.string(), Result).default({}),
})

export interface OutboxStore {
  load(): unknown
  save(value: unknown): void
}

/** What has yet to be delivered, and which notices were taken already, kept across restarts. */
export class Outbox {
  private readonly state: z.infer<typeof Saved>

  constructor(
    private readonly store: OutboxStore,
    private readonly warn: (message: string) => void,
  ) {
    this.state = Saved.safeParse(store.load()).data ?? { deliveries: [], published: [], results: {} }
  }

  /** Oldest first. */
  get deliveries(): readonly Delivery[] {
    return this.state.deliveries
  }

  /** Does nothing for a notice that was added before. */
  add(notice: Notice, urls: Delivery['url'][], held: boolean): void {
    const { state } = this
    if (state.published.includes(notice.id)) return
    const added = [...new Set(urls)].map((url) => ({ notice, url, failures: 0, dueAt: 0, held }))
    state.published = [...state.published, notice.id].slice(-REMEMBERED_IDS)
    state.deliveries = [...state.deliveries, ...added].slice(-MAX_DELIVERIES)
    this.save()
  }

  resultOf(url: string): z.infer<typeof Result> | undefined {
    return this.state.results[url]
  }

  /** Forgets the addresses that are no longer `inUse`: they are secrets. */
  noteResult(url: string, problem: string | null, inUse: string[]): void {
    const results = { ...this.state.results, [url]: { at: new Date().toISOString(), problem } }
    this.state.results = Object.fromEntries(Object.entries(results).filter(([address]) => inUse.includes(address)))
    this.save()
  }

  postpone(delivery: Delivery, dueAt: number): void {
    delivery.failures += 1
    delivery.dueAt = dueAt
    this.save()
  }

  remove(gone: Delivery[]): void {
    if (gone.length === 0) return
    this.state.deliveries = this.state.deliveries.filter((delivery) => !gone.includes(delivery))
    this.save()
  }

  private save(): void {
    try {
      this.store.save(this.state)
    } catch (error) {
      // A full disk is among the things that a notice has to get out about.
      this.warn(`Pending notices could not be saved: ${messageOf(error)}`)
    }
  }
}
