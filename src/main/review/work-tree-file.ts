import { realpath, stat } from 'node:fs/promises'
import { join, sep } from 'node:path'
import type { RepoLocation } from '../git'

/** The real path of a plain file in the work tree; null if there is none, or a link leads outside. */
export async function workTreeFile({ topDir }: RepoLocation, path: string): Promise<string | null> {
  const real = await realpath(join(topDir, path)).catch(() => null)
  return real?.startsWith(topDir + sep) && (await stat(real)).isFile() ? real : null
}
