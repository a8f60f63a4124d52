import { homedir } from 'node:os'
import { delimiter, isAbsolute } from 'node:path'
import type { Environment } from './command'
import { pathEntries } from './environment'
import { isWithin, passesThrough } from './paths'

// `npm run`, virtualenvs and direnv put a repository's own folders on PATH, where an agent can leave a "git" of its own.

const agentFolders = new Set<string>()
const trustedPaths = new Map<string | undefined, string>()

/** The PATH without the entries that lie in one of the real folders, lead through one, or are relative. */
export function pathOutside(env: Environment, folders: string[]): string {
  return pathEntries(env)
    .filter((entry) => isAbsolute(entry) && !passesThrough(entry, folders))
    .join(delimiter)
}

/** From now on `forHost` leaves this real folder out. One that holds the home cannot be sandboxed, and holds the tools. */
export function distrust(folder: string): void {
  if (agentFolders.has(folder) || isWithin(homedir(), folder)) return
  agentFolders.add(folder)
  trustedPaths.clear()
}

/** The environment in which to find and run a program outside any sandbox. */
export function forHost(env: Environment): Environment {
  const PATH = trustedPaths.get(env.PATH) ?? pathOutside(env, [...agentFolders])
  trustedPaths.set(env.PATH, PATH)
  return { ...env, PATH }
}
