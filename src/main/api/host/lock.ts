import { join } from 'node:path'
import { type Database, openSqlite } from '@main/adapters/storage/sqlite'
import { unusableDataFolder } from './data-folder'

/** A connection that is garbage collected lets go of its lock. */
const held = new Set<Database>()

/**
 * Returns the function that unlocks, or null while another engine owns the folder.
 * The system ends the transaction with its process, so the lock survives sleep and never outlives a crash.
 */
export function tryLock(home: string): (() => void) | null {
  let database: Database | undefined
  try {
    database = openSqlite(join(home, 'engine.lock'))
    database.exec('PRAGMA busy_timeout = 0; BEGIN EXCLUSIVE')
  } catch (error) {
    database?.close()
    if ((error as { code?: string }).code?.startsWith('SQLITE_BUSY')) return null
    throw unusableDataFolder(home, error)
  }
  held.add(database)
  return () => {
    held.delete(database)
    database.close()
  }
}
