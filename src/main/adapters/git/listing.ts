import type { PlainFile } from '../process/plain-file'
import type { Git } from './git'
import type { OuterRules } from './ignore-rules'
import { NESTED_REPOSITORY_MODE } from './trees'
import { sizeOf } from './untracked'
import type { WorkTree } from './work-tree'

/** About 3,000 files. */
const LARGE_INDEX_BYTES = 256 * 1024

/**
 * The lines of `ls-files -v` with both sets of flags. In a large checkout, looking for edits and for new files are the
 * slow steps, so they run side by side. In a small one the slow step is starting git.
 */
export async function listFiles(
  git: Git,
  index: PlainFile | null,
  tracked: string[],
  untracked: string[],
): Promise<string[]> {
  const list = (flags: string[]): Promise<string[]> => git.rawFields(['ls-files', '-z', '-v', ...flags])
  if ((index?.content.length ?? 0) < LARGE_INDEX_BYTES) return list([...tracked, ...untracked])
  const [edits, fresh] = await Promise.all([list(tracked), list(untracked)])
  return edits.concat(fresh)
}

/** By raw path. */
export interface Listing {
  /** Tracked files that differ from the index, or whose differences git has been told to overlook. */
  changed: string[]
  assumedUnchanged: string[]
  skipped: string[]
  submodules: string[]
  untracked: string[]
  /** Those of the expected files that git did not list. */
  unlisted: Set<string>
}

export function parseListing(workTree: WorkTree, outer: OuterRules, lines: string[], expected: string[]): Listing {
  const unlisted = new Set(expected)
  const found: Listing = { changed: [], assumedUnchanged: [], skipped: [], submodules: [], untracked: [], unlisted }
  for (const line of lines) {
    const tag = line.charAt(0)
    const path = line.slice(tag === '?' ? '? '.length : line.indexOf('\t') + 1)
    unlisted.delete(path)
    if (tag === '?') found.untracked.push(path)
    else if (line.startsWith(NESTED_REPOSITORY_MODE, 2)) found.submodules.push(path)
    // Outside a sparse checkout, a skipped file that is missing was deleted.
    const isSkipped = 'Ss'.includes(tag) && (!outer.sparse || sizeOf(workTree, path) !== null)
    if (isSkipped) found.skipped.push(path)
    if (isSkipped || 'CcMmh'.includes(tag)) found.changed.push(path)
    if ('hs'.includes(tag)) found.assumedUnchanged.push(path)
  }
  return found
}
