import type { Stats } from 'node:fs'
import { join, posix } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { entriesOf, lstatOf } from '../../process/paths'

const MAX_FILES = 300_000
const FILES_A_TURN = 500
/** An install's last scripts run after it has left its mark. */
const INSTALL_SCRIPTS_MS = 60_000
const INSTALLED = /^(?:.*?\/)??(?:node_modules|\.venv|venv|vendor|\.bundle)(?=\/|$)/
const INSTALL_MARK =
  /(?:^|\/)(?:node_modules\/\.(?:package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)|[^/]+\.dist-info\/RECORD|specifications\/[^/]+\.gemspec|vendor\/modules\.txt|composer\/installed\.json)$/
const CACHE_FOLDER =
  /(?:^|\/)(?:__pycache__|\.[\w-]*cache|\.(?:git|npm|pnpm-store|gradle|m2|tox|nox|turbo|nx|next|nyc_output|hypothesis|idea|vscode)|coverage|htmlcov|test-results|playwright-report|node_modules\/\.(?!pnpm$|bin$)[^/]+)$/
const BY_PRODUCT = /\.(?:log|pyc|o|a|d|class|tsbuildinfo|swp|pid)$|(?:^|\/)\.(?:git|DS_Store|coverage|eslintcache)$/
/** Much of what a package holds, and not worth a system call each. */
const NEVER_LOADED = /(?:\.map|\.md|LICENSE)$/
const BUILD_MARKS = ['CACHEDIR.TAG', 'CMakeCache.txt', 'maven-status']

/** The folder of installed packages that holds a path, if any. */
export function installFolderOf(path: string): string | undefined {
  return INSTALLED.exec(path)?.[0]
}

/** What a tool makes again by itself. A copy of the project goes without it. */
export function isCache(topDir: string, path: string, isFolder: boolean): boolean {
  const isInstalled = installFolderOf(path) !== undefined
  if (!isFolder) return BY_PRODUCT.test(path) || (!isInstalled && CACHE_FOLDER.test(posix.dirname(path)))
  if (isInstalled) return /(?:\/__pycache__|(?:^|\/)node_modules\/\.(?!pnpm$|bin$)[^/]+)$/.test(path)
  return CACHE_FOLDER.test(path) || BUILD_MARKS.some((mark) => lstatOf(join(topDir, path, mark)))
}

/** No program can set a change time, but a package manager moves it whenever it links the file elsewhere. */
export function changedAt({ nlink, mtimeMs, ctimeMs }: Stats): number {
  return nlink > 1 ? mtimeMs : ctimeMs
}

/** The files under `roots` that were written since then, with their times. Caches and what an install wrote are left out. */
export async function writtenSince(topDir: string, roots: string[], sinceMs: number): Promise<Map<string, number>> {
  const written = new Map<string, number>()
  const folders: string[] = []
  const visit = (path: string, isFolder: boolean): void => {
    if (isFolder) return void folders.push(path)
    const stats = path.includes('node_modules/') && NEVER_LOADED.test(path) ? undefined : lstatOf(`${topDir}/${path}`)
    if (stats && changedAt(stats) >= sinceMs && !isCache(topDir, path, false)) written.set(path, changedAt(stats))
  }
  for (const path of roots) visit(path, lstatOf(join(topDir, path))?.isDirectory() ?? false)

  // The thread pool makes so many small calls several times slower, so they are made here, in short turns.
  let [seen, seenAtLastTurn] = [0, 0]
  for (const folder of folders) {
    if (seen >= MAX_FILES) break
    const entries = isCache(topDir, folder, true) ? [] : entriesOf(`${topDir}/${folder}`)
    for (const entry of entries) visit(`${folder}/${entry.name}`, entry.isDirectory())
    seen += entries.length
    if (seen - seenAtLastTurn < FILES_A_TURN) continue
    seenAtLastTurn = seen
    await nextTurn()
  }
  const installs = [...written].flatMap(([path, at]) => (INSTALL_MARK.test(path) ? at : []))
  const installEnd = installs.reduce((latest, at) => Math.max(latest, at + INSTALL_SCRIPTS_MS), 0)
  return new Map([...written].filter(([path, at]) => !installFolderOf(path) || at > installEnd))
}
