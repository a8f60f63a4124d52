import type { Statement } from 'better-sqlite3'
import type { z } from 'zod'
import { NightloopError } from '@shared/errors'
import type { Transactions } from './transactions'

type Row = Record<string, unknown>

/** Stored JSON is parsed, never cast: a value of the wrong shape is named where it is read. */
export function parseStored<T>(schema: z.ZodType<T>, value: unknown, name: string): T {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const where = [name, ...(result.error.issues[0]?.path ?? [])].map(String).join('.')
  throw new NightloopError('internal', `The stored value ${where} is damaged. Restore nightloop.db from a backup.`)
}

/** A table whose columns are named like the fields of `T`. Some hold booleans, and some JSON with a schema. */
export class Table<T extends object> {
  private readonly statements = new Map<string, Statement>()

  constructor(
    private readonly transactions: Transactions,
    private readonly name: string,
    private readonly kinds: { [Column in keyof T]?: z.ZodType<T[Column]> | 'boolean' },
  ) {}

  /** `sql` may select any of the columns; `R` says which. */
  all<R = T>(sql: string, ...params: unknown[]): R[] {
    return (this.prepare(sql).all(...params) as Row[]).map((row) => this.decode(row) as R)
  }

  first<R = T>(sql: string, ...params: unknown[]): R | null {
    return this.all<R>(sql, ...params)[0] ?? null
  }

  run(sql: string, ...params: unknown[]): void {
    this.prepare(sql).run(...params)
    this.transactions.announce()
  }

  /** Returns the row id. */
  insert(values: Partial<T>, onConflict: 'ABORT' | 'REPLACE' = 'ABORT'): number {
    const columns = Object.keys(values)
    const sql = `INSERT OR ${onConflict} INTO ${this.name} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`
    const { lastInsertRowid } = this.prepare(sql).run(this.encode(values))
    this.transactions.announce()
    return Number(lastInsertRowid)
  }

  update(where: Partial<T>, values: Partial<T>): void {
    const pairs = (fields: object): string[] => Object.keys(fields).map((column) => `${column} = ?`)
    const sql = `UPDATE ${this.name} SET ${pairs(values).join()} WHERE ${pairs(where).join(' AND ')}`
    this.run(sql, this.encode(values), this.encode(where))
  }

  private prepare(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.transactions.db.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }

  private encode(values: Partial<T>): unknown[] {
    return Object.entries(values).map(([column, value]) => {
      const kind = this.kinds[column as keyof T]
      if (value === null || !kind) return value
      return kind === 'boolean' ? Number(value) : JSON.stringify(value)
    })
  }

  private decode(row: Row): Row {
    for (const [column, kind] of Object.entries(this.kinds as Record<string, z.ZodType | 'boolean'>)) {
      const value = row[column]
      if (value === null || value === undefined) continue
      row[column] =
        kind === 'boolean' ? value === 1 : parseStored(kind, JSON.parse(value as string), `${this.name}.${column}`)
    }
    return row
  }
}
