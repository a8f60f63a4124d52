import { isAbsolute, join } from 'node:path'
import which from 'which'
import type { Environment } from './command'
import { cleanEnvironment, pathEntries } from './environment'

/** The executable's path, symlinks kept. Relative PATH entries are skipped: they would point into a repository. */
export async function findProgram(name: string, env: Environment): Promise<string | null> {
  const folders = pathEntries(cleanEnvironment(env)).filter((folder) => isAbsolute(folder))
  // By full paths, because on Windows `which` looks for a bare name in the working folder first.
  for (const path of isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name))) {
    const found = await which(path, { pathExt: env.PATHEXT, nothrow: true })
    if (found) return found
  }
  return null
}

/** For code that cannot wait. */
export function isOnPath(name: string, env: Environment): boolean {
  return pathEntries(cleanEnvironment(env)).some(
    (folder) => isAbsolute(folder) && which.sync(join(folder, name), { pathExt: env.PATHEXT, nothrow: true }) !== null,
  )
}
