import { z } from 'zod'
import { parseStored, Table } from './table'
import type { Cached, Transactions } from './transactions'

/** A JSON value that is always read and written whole. */
export interface Slot<T> {
  load(): T | null
  save(value: T): void
}

export class DocumentStore {
  private readonly table: Table<{ key: string; value: unknown }>

  constructor(private readonly transactions: Transactions) {
    this.table = new Table(transactions, 'documents', { value: z.unknown() })
  }

  /** A key that ends in `:ID` is deleted with the repository of that id. */
  slot<T>(key: string, schema: z.ZodType<T>): Slot<T> {
    return {
      load: () => {
        const value = this.table.first('SELECT value FROM documents WHERE key = ?', key)?.value ?? null
        return value === null ? null : parseStored(schema, value, key)
      },
      save: (value) => void this.table.insert({ key, value }, 'REPLACE'),
    }
  }

  /** As `slot`, read from memory. */
  cached<T>(key: string, schema: z.ZodType<T>, blank: T): Omit<Cached<T>, 'drop'> {
    const slot = this.slot(key, schema)
    const cache = this.transactions.cached(() => slot.load() ?? blank)
    return {
      get: () => cache.get(),
      set: (value) =>
        this.transactions.run(() => {
          slot.save(value)
          cache.set(value)
        }),
    }
  }
}
