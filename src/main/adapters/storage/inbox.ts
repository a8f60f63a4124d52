import { InboxItem } from '@shared/model/inbox'
import { Table } from './table'
import type { Transactions } from './transactions'

export interface InboxRecord {
  id: string
  repoId: string | null
  /** The key of the plan that the item's task belongs to. */
  planFile: string | null
  item: InboxItem
  resolvedAt: string | null
}

export class InboxStore {
  private readonly table: Table<InboxRecord>

  constructor(transactions: Transactions) {
    this.table = new Table(transactions, 'inbox', { item: InboxItem })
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

  replace(item: InboxItem, planFile?: string): void {
    this.table.update({ id: item.id }, { repoId: item.repoId, item, ...(planFile !== undefined && { planFile }) })
  }

  reopen(id: string): void {
    this.table.update({ id }, { resolvedAt: null })
  }

  resolve(id: string): void {
    this.table.update({ id }, { resolvedAt: new Date().toISOString() })
  }
}
