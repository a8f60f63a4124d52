import { HOUR_MS } from '@shared/format'
import { UNKNOWN_USAGE, addUsage, type Usage } from '@shared/model/agent'
import type { RepoTotals } from '@main/adapters/storage/iterations'
import type { Store } from '@main/adapters/storage/store'
import { StoredValue } from '../stored-value'

/** A start after this long with nothing running begins a new night, and with it the shared budgets. */
const DAY_GAP_MS = 4 * HOUR_MS

interface Begun {
  startedAt: string | null
  /** Spent outside any iteration, on drafting. */
  aside: Usage
}

/** The stretch of work that Tonight shows and the shared budgets count over. */
export class Night {
  private readonly kept: StoredValue<Begun>
  private cached: RepoTotals[] | null = null

  constructor(private readonly store: Store) {
    this.kept = new StoredValue<Begun>(store.documents.slot('night'), { startedAt: null, aside: UNKNOWN_USAGE })
  }

  get startedAt(): string | null {
    return this.kept.value.startedAt
  }

  /** Call before a run starts while no other is going. */
  beginIfRested(): void {
    const lastActiveAt = Math.max(
      ...[this.store.runs.lastEndedAt(), this.startedAt].map((at) => (at ? Date.parse(at) : 0)),
    )
    if (Date.now() - lastActiveAt < DAY_GAP_MS) return
    this.kept.update({ startedAt: new Date().toISOString(), aside: UNKNOWN_USAGE })
    this.recount()
  }

  /** Call when an iteration's usage or verdict has changed. */
  recount(): void {
    this.cached = null
  }

  totals(): RepoTotals[] {
    return (this.cached ??= this.startedAt === null ? [] : this.store.iterations.totalsSince(this.startedAt))
  }

  addAside(usage: Usage): void {
    this.kept.update({ aside: addUsage(this.kept.value.aside, usage) })
  }

  spent(): Usage {
    return this.totals().reduce<Usage>(addUsage, this.kept.value.aside)
  }
}
