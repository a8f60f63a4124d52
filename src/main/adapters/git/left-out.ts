import { createHash } from 'node:crypto'
import { join } from 'node:path'
import type { LeftOut } from '@shared/model/iteration'
import { foldersOf, isUnder, lstatOf } from '../process/paths'
import { FATAL, fromRaw } from './git'
import type { WorkTree } from './work-tree'

/** Folders that package managers and build tools fill by themselves. */
const CACHE_NAME = /^(\.[\w-]*cache|\.(npm|pnpm-store|gradle|m2|tox|nox|turbo)|node_modules|__pycache__)$/
/** Tools mark their caches and virtual environments with these, whatever the folder is called. */
const CACHE_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg']
/** A hidden folder with more untracked files than this is taken for a cache too. */
const MAX_FILES_IN_HIDDEN_FOLDER = 500

/** Splits untracked raw paths into ordinary files and cache folders. Nothing under `kept` is a cache. */
export function withoutCaches(untracked: string[], kept: string[]): { files: string[]; caches: Map<string, number> } {
  const counts = new Map<string, number>()
  const marked = new Set<string>()
  const candidates = untracked.filter((path) => !isUnder(path, kept))
  for (const path of candidates) {
    const folders = foldersOf(path)
    for (const folder of folders) counts.set(folder, (counts.get(folder) ?? 0) + 1)
    if (CACHE_MARKS.includes(nameOf(path))) marked.add(folders.at(-1) ?? '')
  }
  const isCache = (folder: string): boolean =>
    marked.has(folder) ||
    CACHE_NAME.test(nameOf(folder)) ||
    (nameOf(folder).startsWith('.') && (counts.get(folder) ?? 0) > MAX_FILES_IN_HIDDEN_FOLDER)

  const caches = new Map<string, number>()
  const cached = new Set<string>()
  for (const path of candidates) {
    const cache = foldersOf(path).find(isCache)
    if (cache === undefined) continue
    caches.set(cache, counts.get(cache) ?? 0)
    cached.add(path)
  }
  return { files: untracked.filter((path) => !cached.has(path)), caches }
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

interface Found {
  large: string[]
  refused: Map<string, string>
  /** With the number of files in each. */
  caches: Map<string, number>
  /** Submodules and nested repositories. */
  repositories: string[]
}

export async function describeLeftOut(workTree: WorkTree, found: Found): Promise<LeftOut[]> {
  const file = (path: string): Pick<LeftOut, 'path' | 'stamp'> => ({
    path: fromRaw(path),
    stamp: stampOf(workTree, path),
  })
  const repositories = await Promise.all(found.repositories.map((path) => describeRepository(workTree, path)))
  return [
    ...found.large.map((path): LeftOut => ({ ...file(path), why: 'large' })),
    ...[...found.refused].map(([path, detail]): LeftOut => ({ ...file(path), why: 'refused', detail })),
    ...[...found.caches].map(([path, count]): LeftOut => ({ path: fromRaw(path), why: 'cache', stamp: String(count) })),
    ...repositories.flatMap((repository) => repository ?? []),
  ]
}

/** Null for one with nothing uncommitted. An untracked file counts by its name alone, since checks rewrite their reports. */
async function describeRepository(workTree: WorkTree, path: string): Promise<LeftOut | null> {
  if (!lstatOf(join(workTree.location.topDir, fromRaw(path), '.git'))) return null
  const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none']
  const { stdout } = await workTree.gitInside(path).attempt(args, [FATAL])
  const entries = stdout.toString('latin1').split('\0').slice(0, -1)
  if (entries.length === 0) return null
  const stamps = entries.map((entry) =>
    entry.startsWith('??') ? entry : `${entry} ${stampOf(workTree, `${path}/${entry.slice('XY '.length)}`)}`,
  )
  return { path: fromRaw(path), why: 'repository', stamp: createHash('sha256').update(stamps.join('\0')).digest('hex') }
}

function stampOf({ location }: WorkTree, rawPath: string): string {
  const stats = lstatOf(join(location.topDir, fromRaw(rawPath)))
  return `${stats?.size} ${stats?.mtimeMs}`
}
