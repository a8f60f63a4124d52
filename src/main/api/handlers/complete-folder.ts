import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import type { CallOutput } from '@shared/contract'

const MAX_SUGGESTIONS = 50

/** A typed path: `~` is the home, and so is the start of a relative one. */
export function typedPath(path: string): string {
  return resolve(homedir(), path.replace(/^~(?=$|[\\/])/, '.'))
}

export async function completeFolder(prefix: string): Promise<CallOutput<'folders.complete'>> {
  const path = typedPath(prefix)
  const whole = /^~?$|[\\/]$/.test(prefix)
  const [dir, start] = whole ? [path, ''] : [dirname(path), basename(path).toLowerCase()]
  const entries = await readdir(dir, { withFileTypes: true }).catch(() => [])
  return entries
    .filter((entry) => entry.isDirectory() || entry.isSymbolicLink())
    .map(({ name }) => name)
    .filter((name) => name.toLowerCase().startsWith(start) && (start !== '' || !name.startsWith('.')))
    .sort()
    .slice(0, MAX_SUGGESTIONS)
    .map((name) => ({ path: join(dir, name), isRepository: existsSync(join(dir, name, '.git')) }))
}
