import { type Database, openSqlite } from './sqlite'

/** A connection that is garbage collected lets go of its lock. */
const held = new Set<Database>()

/**
 * Returns the function that unlocks, or null while another holds the lock.
 * The system ends the transaction with its process, so the lock survives sleep and never outlives a crash.
 */
export function tryLock(file: string): (() => void) | null {
  const database = openSqlite(file)
  try {
    database.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  } catch (error) {
    database.close()
    if ((error as { code?: string }).code?.startsWith('SQLITE_BUSY')) return null
    throw error
  }
  held.add(database)
  return () => {
    held.delete(database)
    database.close()
  }
}
