import { MAX_SNAPSHOT_FILE_BYTES } from '@shared/model/iteration'
import { isBinary, listEntries } from './blobs'
import type { Objects } from './objects'
import { isGitlink } from './trees'

const MARKERS = ['<<<<<<< ', '>>>>>>> ']

function hasLineStarting(content: Buffer, start: string): boolean {
  return content.toString('latin1', 0, start.length) === start || content.includes(`\n${start}`)
}

/** One file at a time, so that a large change is never in memory whole. */
export async function withConflictMarkers(objects: Objects, tree: string, paths: string[]): Promise<string[]> {
  const found = new Set<string>()
  for (const { path, mode, id, bytes } of await listEntries(objects, tree, paths)) {
    const blob = isGitlink(mode) || bytes > MAX_SNAPSHOT_FILE_BYTES ? null : await objects.read(id)
    if (blob && !isBinary(blob.content) && MARKERS.every((marker) => hasLineStarting(blob.content, marker)))
      found.add(path)
  }
  return paths.filter((path) => found.has(path))
}
