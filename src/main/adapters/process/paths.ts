import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync, type Dirent, type Stats } from 'node:fs'
import { basename, dirname, join, parse, resolve, sep } from 'node:path'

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

/** For git's paths and a plan's, which have forward slashes on every system: whether it is a root or lies under one. */
export function isUnder(path: string, roots: string[]): boolean {
  return roots.some((root) => path === root || path.startsWith(root.endsWith('/') ? root : `${root}/`))
}

/** The folders on the way to one of git's paths, outermost first. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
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

export const entriesOf = (folder: string): Dirent[] => attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []

/** The real paths of those that exist, each once. */
export function realPaths(paths: (string | undefined)[]): string[] {
  return [...new Set(paths.flatMap((path) => (path && attempt(() => realpathSync.native(path))) || []))]
}

/** The real path of a file that need not exist, as the disk spells it. */
function realLocation(path: string): string {
  const [real] = realPaths([path])
  return real ?? (dirname(path) === path ? path : join(realLocation(dirname(path)), basename(path)))
}

/** Walks a path as the system does. `end` is where it leads, whether or not anything is there yet. */
function walk(path: string): { links: Link[]; end: string } {
  const links: Link[] = []
  const ahead: string[] = []
  let at = ''
  const turnTo = (next: string): void => {
    const { root } = parse(next)
    at = root || at
    ahead.unshift(...next.slice(root.length).split(sep))
  }
  turnTo(resolve(path))
  for (let name = ahead.shift(); name !== undefined && links.length < MAX_LINKS; name = ahead.shift()) {
    const next = join(at, name)
    const target = lstatOf(next)?.isSymbolicLink() ? attempt(() => readlinkSync(next)) : undefined
    if (target === undefined) at = next
    else {
      links.push({ path: join(realLocation(at), name), target })
      turnTo(target)
    }
  }
  return { links, end: at }
}

/** Every symlink that is followed on the way to `path`, each at its real location. */
export function linksOnTheWay(path: string): Link[] {
  return walk(path).links
}

/** Whether a path lies in one of the folders or follows a link there, so that whoever writes them decides its target. */
export function passesThrough(path: string, folders: string[]): boolean {
  const { links, end } = walk(path)
  const stops = [resolve(path), realLocation(end), ...links.map((link) => link.path)]
  return stops.some((stop) => isWithinAny(stop, folders))
}
