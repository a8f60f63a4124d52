import { join, resolve } from 'node:path'
import type { Environment } from '../process/command'
import { isWithin, isWithinAny, linksOnTheWay, realPaths } from '../process/paths'
import { userHome } from './environment'

export interface ReadContext {
  /** What a relative entry is relative to. */
  projectDir: string
  dataFolder: string
  /** The work trees of the registered repositories. */
  repositories: string[]
  hostEnv: Environment
}

/** An entry of the `allow-read` setting as an absolute path. */
export function resolveRead(typed: string, { projectDir, hostEnv }: ReadContext): string {
  return /^~($|[\\/])/.test(typed) ? join(userHome(hostEnv), typed.slice(1)) : resolve(projectDir, typed)
}

/** Why a sandbox is never shown this path, as the rest of a sentence about it; null if it may be. */
export function whyNotShown(path: string, { dataFolder, repositories, hostEnv }: ReadContext): string | null {
  const [real] = realPaths([path])
  if (!real) return 'does not exist'
  if (realPaths([userHome(hostEnv)]).some((home) => isWithin(home, real))) return 'holds your whole home'
  if (isWithinAny(real, realPaths([dataFolder]))) return "is in Nightloop's data folder"
  const untrusted = realPaths([dataFolder, ...repositories])
  const link = linksOnTheWay(path).find((each) => isWithinAny(each.path, untrusted))
  return link ? `leads through the link ${link.path}, which an agent could redirect` : null
}

/** Preflight reports the entries that are left out. */
export function allowedReads(entries: string[], context: ReadContext): string[] {
  return entries.map((typed) => resolveRead(typed, context)).filter((path) => !whyNotShown(path, context))
}
