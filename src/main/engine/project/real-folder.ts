import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { isWithin } from '@main/adapters/process/paths'

/** The same for every spelling of one folder. */
export function realFolder(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return resolve(path)
  }
}

/** The record whose project folder is `path`, or else the nearest that holds it. */
export function nearest<T extends { path: string }>(records: T[], path: string): T | null {
  const inner = realFolder(path)
  const holding = records.filter((record) => isWithin(inner, realFolder(record.path)))
  return holding.sort((a, b) => b.path.length - a.path.length)[0] ?? null
}
