import type { Wait } from '@shared/model/run'
import type { Database } from './sqlite'
import { Table } from './table'

export class WaitStore {
  private readonly table: Table<Wait & { id: number }>

  constructor(db: Database) {
    this.table = new Table(db, 'waits', {})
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
