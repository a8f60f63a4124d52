import type { Wait } from '@shared/model/run'
import { Table } from './table'
import type { Transactions } from './transactions'

export class WaitStore {
  private readonly table: Table<Wait & { id: number }>

  constructor(transactions: Transactions) {
    this.table = new Table(transactions, 'waits', {})
  }

  add(wait: Wait): number {
    return this.table.insert(wait)
  }

  end(id: number): void {
    this.table.update({ id }, { endedAt: new Date().toISOString() })
  }

  /** Ends the waits that a dead engine left open. */
  endAll(): void {
    this.table.run('UPDATE waits SET endedAt = ? WHERE endedAt IS NULL', new Date().toISOString())
  }

  since(startedAt: string): Wait[] {
    return this.table.all('SELECT repoId, reason, startedAt, endedAt FROM waits WHERE startedAt >= ?', startedAt)
  }
}
