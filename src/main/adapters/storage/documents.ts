import type { Database } from './sqlite'
import { Table } from './table'

/** A JSON value that is always read and written whole. */
export interface Slot<T> {
  load(): T | null
  save(value: T): void
}

export class DocumentStore {
  private readonly table: Table<{ key: string; value: unknown }>

  constructor(db: Database) {
    this.table = new Table(db, 'documents', { value: 'json' })
  }

  slot<T>(key: string): Slot<T> {
    return {
      load: () => (this.table.first('SELECT value FROM documents WHERE key = ?', key)?.value as T | undefined) ?? null,
      save: (value) => void this.table.insert({ key, value }, 'REPLACE'),
    }
  }
}
