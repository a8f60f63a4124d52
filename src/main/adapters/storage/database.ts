import { NightloopError, messageOf } from '@shared/errors'
import { MIGRATIONS } from './migrations'
import { openSqlite, type Database } from './sqlite'

/** Opens the database at the current schema. One that is damaged or from a newer Nightloop is left exactly as it is. */
export function openDatabase(file: string, migrations = MIGRATIONS): Database {
  const db = openSqlite(file)
  try {
    const version = schemaVersion(db, file, migrations.length)
    db.pragma('journal_mode = WAL')
    db.pragma('synchronous = NORMAL')
    db.pragma('foreign_keys = ON')
    // In KB. A night only appends, and would slowly fill the driver's 16 MB with pages that the system holds anyway.
    db.pragma('cache_size = -2000')
    migrations.slice(version).forEach((migration, index) => {
      db.transaction(() => {
        if (typeof migration === 'string') db.exec(migration)
        else migration(db)
        db.pragma(`user_version = ${version + index + 1}`)
      })()
    })
    return db
  } catch (error) {
    db.close()
    throw explainDamage(error, file)
  }
}

export function schemaVersion(db: Database, file: string, newest = MIGRATIONS.length): number {
  const version = db.pragma('user_version', { simple: true }) as number
  if (version <= newest) return version
  const message = `${file} was written by a newer Nightloop and has been left as it is. Update Nightloop to open it.`
  throw new NightloopError('usage', message)
}

/** Turns SQLite's report of a damaged file into advice, and passes any other error through. */
export function explainDamage(error: unknown, file: string): unknown {
  const code = (error as { code?: unknown }).code
  if (typeof code !== 'string' || !/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return error
  return new NightloopError(
    'internal',
    `${file} is damaged (${messageOf(error)}) and has been left as it is. Restore it from a backup, or move it away ` +
      'to start afresh: your repositories and plans are not stored in it.',
  )
}
