import { realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { RepoLocation } from '@main/adapters/git'
import { isWithin } from '@main/adapters/process/paths'

/** The real path of a plain file in the work tree; null if there is none, or a link leads outside. */
export async function workTreeFile({ topDir }: RepoLocation, path: string): Promise<string | null> {
  const real = await realpath(join(topDir, path)).catch(() => null)
  return real && isWithin(real, topDir) && (await stat(real)).isFile() ? real : null
}
