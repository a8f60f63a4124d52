import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync, type Stats } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'

/** The kernel's own limit. */
const MAX_LINKS = 40

export interface Link {
  path: string
  target: string
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)
}

export function isWithinAny(path: string, folders: string[]): boolean {
  return folders.some((folder) => isWithin(path, folder))
}

/** For a look at a path that may be absent or out of our reach. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look()
  } catch {
    return undefined
  }
}

export const statOf = (path: string): Stats | undefined => attempt(() => statSync(path, { throwIfNoEntry: false }))

export const lstatOf = (path: string): Stats | undefined => attempt(() => lstatSync(path, { throwIfNoEntry: false }))

export const childrenOf = (folder: string): string[] =>
  attempt(() => readdirSync(folder).map((name) => join(folder, name))) ?? []

/** The real paths of those that exist, each once. */
export function realPaths(paths: (string | undefined)[]): string[] {
  return [...new Set(paths.flatMap((path) => (path && attempt(() => realpathSync.native(path))) || []))]
}

/** Every symlink that is followed on the way to `path`, each at its real location. */
export function linksOnTheWay(path: string): Link[] {
  const links: Link[] = []
  const ahead = resolve(path).split(sep)
  let at: string = sep
  for (let name = ahead.shift(); name !== undefined && links.length < MAX_LINKS; name = ahead.shift()) {
    const next = join(at, name)
    const target = attempt(() => readlinkSync(next))
    if (target !== undefined) {
      links.push({ path: next, target })
      ahead.unshift(...target.split(sep))
    }
    at = target === undefined ? next : target.startsWith(sep) ? sep : dirname(next)
  }
  return links
}

/** Whether a path lies in one of the folders or follows a link there, so that whoever writes them decides its target. */
export function passesThrough(path: string, folders: string[]): boolean {
  const stops = [resolve(path), ...realPaths([path]), ...linksOnTheWay(path).map((link) => link.path)]
  return stops.some((stop) => isWithinAny(stop, folders))
}
