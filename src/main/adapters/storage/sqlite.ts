import { createRequire } from 'node:module'
import type BetterSqlite3 from 'better-sqlite3'

export type Database = BetterSqlite3.Database

/** better-sqlite3 13 needs Node-API 10 and crashes the process without it, so Node 20 gets version 12. */
export function openSqlite(file: string, options?: BetterSqlite3.Options): Database {
  const name = Number(process.versions.napi) >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20'
  const Sqlite = createRequire(__filename)(name) as typeof BetterSqlite3
  return new Sqlite(file, options)
}
