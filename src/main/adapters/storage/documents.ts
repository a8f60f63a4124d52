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

  /** Deletes every value whose key ends in `:ID`. */
  erase(id: string): void {
    this.table.run(`DELETE FROM documents WHERE substr(key, instr(key, ':') + 1) = ?`, id)
  }

  /** As `slot`, read from memory. */
  cached<T>(key: string, schema: z.ZodType<T>, blank: T): Omit<Cached<T>, 'drop'> {
    const slot = this.slot(key, schema)
    return this.cachedBy(
      () => slot.load() ?? blank,
      (value) => slot.save(value),
    )
  }

  /** `pattern` is one of SQL's LIKE. */
  keysLike(pattern: string): string[] {
    return this.table.all<{ key: string }>('SELECT key FROM documents WHERE key LIKE ?', pattern).map(({ key }) => key)
  }

  delete(key: string): void {
    this.table.run('DELETE FROM documents WHERE key = ?', key)
  }

  /** As `cached`, for a value that is spread over several documents. */
  cachedBy<T>(load: () => T, save: (value: T) => void): Omit<Cached<T>, 'drop'> {
    const cache = this.transactions.cached(load)
    return {
      get: () => cache.get(),
      set: (value) =>
        this.transactions.run(() => {
          save(value)
          cache.set(value)
        }),
    }
  }
}
