import { mkdirSync } from 'node:fs'
import { resolve } from 'node:path'
import envPaths from 'env-paths'
import { messageOf, NightloopError } from '@shared/errors'

/** The same for the app and the command. It may not exist yet. */
export function dataFolder(): string {
  return resolve(process.env.NIGHTLOOP_HOME || envPaths('nightloop', { suffix: '' }).data)
}

export function makeDataFolder(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
  } catch (error) {
    throw unusableDataFolder(home, error)
  }
}

export function unusableDataFolder(home: string, cause: unknown): NightloopError {
  return new NightloopError(
    'usage',
    `Nightloop cannot keep its data in ${home} (${messageOf(cause)}). Set NIGHTLOOP_HOME to a folder you can write.`,
  )
}
