import { join } from 'node:path'
import { tryLock } from '@main/adapters/storage/lock'
import { unusableDataFolder } from './data-folder'

/** Returns the function that unlocks, or null while another engine owns the folder. */
export function lockDataFolder(home: string): (() => void) | null {
  try {
    return tryLock(join(home, 'engine.lock'))
  } catch (error) {
    throw unusableDataFolder(home, error)
  }
}
