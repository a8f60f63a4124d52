import { delimiter, isAbsolute } from 'node:path'
import which from 'which'
import type { Environment } from './command'
import { cleanEnvironment, pathEntries } from './environment'

/** The executable's path, symlinks kept. Relative PATH entries are skipped: they would point into a repository. */
export function findProgram(name: string, env: Environment): Promise<string | null> {
  const folders = pathEntries(cleanEnvironment(env)).filter((folder) => isAbsolute(folder))
  // Given an empty path, `which` would search this process's own.
  if (folders.length === 0 && !isAbsolute(name)) return Promise.resolve(null)
  return which(name, { path: folders.join(delimiter), pathExt: env.PATHEXT, nothrow: true })
}
