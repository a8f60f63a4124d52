import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { lstatOf } from '../process/paths'
import { toRaw, type Git } from './git'
import { sizeOf } from './untracked'
import type { WorkTree } from './work-tree'

// A snapshot covers the plan's files even where git ignores them.

/** What a plan's folder collects over many nights. Where it is ignored, hashing it for every snapshot would be slow. */
const IGNORED_BULK = ['history', 'screenshots', 'node_modules']
const MAX_IGNORED_FILE_BYTES = 8 * 1024 * 1024

const rootsOf = (paths: string[]): string[] => paths.map((path) => path.replace(/\/$/, ''))

/** The raw paths that the disk has under these paths. A folder that cannot be read stands for its files. */
export function planFilesOnDisk({ location }: WorkTree, paths: string[]): string[] {
  const inFolder = (folder: string, skip: string[] = []): string[] => {
    try {
      return readdirSync(join(location.topDir, folder), { withFileTypes: true }).flatMap((entry) => {
        if (!entry.isDirectory()) return `${folder}/${entry.name}`
        return skip.includes(entry.name) ? [] : inFolder(`${folder}/${entry.name}`)
      })
    } catch {
      return [folder]
    }
  }
  return rootsOf(paths)
    .flatMap((root) => {
      const stats = lstatOf(join(location.topDir, root))
      return stats?.isDirectory() ? inFolder(root, IGNORED_BULK) : stats ? root : []
    })
    .map(toRaw)
}

/** The untracked files under these paths, ignored ones too. */
export async function untrackedPlanFiles(workTree: WorkTree, git: Git, paths: string[]): Promise<string[]> {
  const roots = rootsOf(paths)
  const files = await git.rawFields([
    ...['ls-files', '-z', '--others', '--'],
    ...roots.map((root) => `:(literal)${root}`),
    ...roots.flatMap((root) => IGNORED_BULK.map((name) => `:(exclude,literal)${root}/${name}/`)),
  ])
  const named = new Set(roots.map(toRaw))
  return files.filter((path) => named.has(path) || (sizeOf(workTree, path) ?? 0) <= MAX_IGNORED_FILE_BYTES)
}
