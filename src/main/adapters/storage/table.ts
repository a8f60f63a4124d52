import type { Statement } from 'better-sqlite3'
import type { Database } from './sqlite'

type Row = Record<string, unknown>

/** A table whose columns are named like the fields of `T`. Some hold JSON and some booleans. */
export class Table<T extends object> {
  private readonly statements = new Map<string, Statement>()

  constructor(
    private readonly db: Database,
    private readonly name: string,
    private readonly kinds: Partial<Record<keyof T, 'json' | 'boolean'>>,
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
  }

  /** Returns the row id. */
  insert(values: Partial<T>, onConflict: 'ABORT' | 'REPLACE' = 'ABORT'): number {
    const columns = Object.keys(values)
    const sql = `INSERT OR ${onConflict} INTO ${this.name} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`
    return Number(this.prepare(sql).run(this.encode(values)).lastInsertRowid)
  }

  update(where: Partial<T>, values: Partial<T>): void {
    const pairs = (fields: object): string[] => Object.keys(fields).map((column) => `${column} = ?`)
    const sql = `UPDATE ${this.name} SET ${pairs(values).join()} WHERE ${pairs(where).join(' AND ')}`
    this.prepare(sql).run(this.encode(values), this.encode(where))
  }

  private prepare(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.db.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }

  private encode(values: Partial<T>): unknown[] {
    return Object.entries(values).map(([column, value]) => {
      const kind = this.kinds[column as keyof T]
      if (value === null || !kind) return value
      return kind === 'json' ? JSON.stringify(value) : Number(value)
    })
  }

  private decode(row: Row): Row {
    for (const [column, kind] of Object.entries(this.kinds)) {
      const value = row[column]
      if (value === null || value === undefined) continue
      row[column] = kind === 'json' ? JSON.parse(value as string) : value === 1
    }
    return row
  }
}
