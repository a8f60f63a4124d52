import { z } from 'zod'
import { HOUR_MS } from '@shared/format'
import { UNKNOWN_USAGE, addUsage, Usage } from '@shared/model/agent'
import type { RepoTotals } from '@main/adapters/storage/iterations'
import type { Store } from '@main/adapters/storage/store'
import type { Cached } from '@main/adapters/storage/transactions'
import { StoredValue } from '../stored-value'

/** A start after this long with nothing running begins a new night, and with it the shared budgets. */
const DAY_GAP_MS = 4 * HOUR_MS

const Begun = z.object({
  startedAt: z.string().nullable(),
  /** Spent outside any iteration, on drafting. */
  aside: Usage,
})

/** The stretch of work that Tonight shows and the shared budgets count over. */
export class Night {
  private readonly begun: StoredValue<z.infer<typeof Begun>>
  private readonly cached: Cached<RepoTotals[]>

  constructor(private readonly store: Store) {
    this.begun = new StoredValue(store.documents, 'night', Begun, { startedAt: null, aside: UNKNOWN_USAGE })
    this.cached = store.transactions.cached(() =>
      this.startedAt === null ? [] : store.iterations.totalsSince(this.startedAt),
    )
    store.transactions.listen(({ subject }) => subject === 'history' && this.cached.drop())
  }

  get startedAt(): string | null {
    return this.begun.value.startedAt
  }

  /** Whether a start with no run going would begin a new night. */
  isRested(): boolean {
    const lastActiveAt = Math.max(
      ...[this.store.runs.lastEndedAt(), this.startedAt].map((at) => (at ? Date.parse(at) : 0)),
    )
    return Date.now() - lastActiveAt >= DAY_GAP_MS
  }

  /** Call before a run starts while no other is going. */
  beginIfRested(): void {
    if (!this.isRested()) return
    this.begun.update({ startedAt: new Date().toISOString(), aside: UNKNOWN_USAGE })
    this.cached.drop()
  }

  totals(): RepoTotals[] {
    return this.cached.get()
  }

  addAside(usage: Usage): void {
    this.begun.update({ aside: addUsage(this.begun.value.aside, usage) })
  }

  spent(): Usage {
    return this.totals().reduce<Usage>(addUsage, this.begun.value.aside)
  }
}
