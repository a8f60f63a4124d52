import type { InboxItem } from '@shared/model/inbox'
import type { Database } from './sqlite'
import { Table } from './table'

export interface InboxRecord {
  id: string
  repoId: string | null
  /** The plan that the item's task belongs to. */
  planFile: string | null
  item: InboxItem
  resolvedAt: string | null
}

export class InboxStore {
  private readonly table: Table<InboxRecord>

  constructor(db: Database) {
    this.table = new Table(db, 'inbox', { item: 'json' })
  }

  open(): InboxItem[] {
    return this.table.all('SELECT item FROM inbox WHERE resolvedAt IS NULL ORDER BY rowid').map((row) => row.item)
  }

  get(id: string): InboxRecord | null {
    return this.table.first('SELECT * FROM inbox WHERE id = ?', id)
  }

  add(item: InboxItem, planFile: string | null): void {
    this.table.insert({ id: item.id, repoId: item.repoId, planFile, item })
  }

  resolve(id: string): void {
    this.table.update({ id }, { resolvedAt: new Date().toISOString() })
  }
}
