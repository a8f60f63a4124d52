import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Environment } from './command'

/** Where the build put `src/main/**\/NAME.entry.ts`: beside the bundle, above a shared chunk, or in out/main. */
export function entryPath(name: string): string {
  const folders = [__dirname, resolve(__dirname, '..'), resolve(__dirname, '../../../../out/main')]
  const found = folders.map((folder) => join(folder, `${name}.js`)).find((file) => existsSync(file))
  if (!found) throw new NightloopError('internal', `The helper program ${name}.js is missing. Run "npm run build".`)
  return found
}

/** Runs a helper program on the runtime that runs us, be it Node or Electron. */
export function entryCommand(name: string, args: string[] = []): { argv: string[]; env: Environment } {
  return {
    argv: [process.execPath, entryPath(name), ...args],
    env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  }
}
