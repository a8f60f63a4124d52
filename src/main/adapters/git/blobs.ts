import { isUnder } from '../process/paths'
import { fromRaw, toRaw } from './git'
import type { Objects } from './objects'
import { filesAt, isGitlink, NESTED_REPOSITORY_MODE, type Entry } from './trees'
import type { TreeEntry } from './types'

const MAX_TEXT_BYTES = 2 * 1024 * 1024
/** As large as a plan file may be. */
const MAX_DOCUMENT_BYTES = 10 * 1024 * 1024
/** As far as git itself looks for a NUL. */
const SNIFF_BYTES = 8000
/** Windows allows a command line 32,767 characters. */
const MAX_PATHSPEC_CHARS = 16_000

export const isBinary = (content: Buffer): boolean => content.subarray(0, SNIFF_BYTES).includes(0)

/** Too many to name become none, which to git means all: the caller filters what it gets. */
export function pathspecs(paths: string[]): string[] {
  return paths.join(' ').length <= MAX_PATHSPEC_CHARS ? paths.map((path) => `:(literal)${path}`) : []
}

export async function listEntries(objects: Objects, tree: string, paths: string[]): Promise<TreeEntry[]> {
  return withSizes(objects, [...(await filesAt(objects, tree, paths.map(toRaw)))])
}

function withSizes(objects: Objects, files: [rawPath: string, Entry][]): Promise<TreeEntry[]> {
  return Promise.all(
    files.map(async ([path, entry]) => {
      const [mode = '', id = ''] = entry.split(' ')
      const bytes = isGitlink(entry) ? 0 : ((await objects.info(id))?.bytes ?? 0)
      return { path: fromRaw(path), mode, id, bytes }
    }),
  )
}

/** By id. Missing ones are left out. */
export async function readBlobs(objects: Objects, ids: string[]): Promise<Map<string, Buffer>> {
  const found = await Promise.all([...new Set(ids)].map((id) => objects.read(id)))
  return new Map(found.flatMap((blob) => (blob ? [[blob.id, blob.content]] : [])))
}

export async function readFiles(objects: Objects, tree: string, paths: string[]): Promise<Map<string, string>> {
  return readTexts(objects, await listEntries(objects, tree, paths), MAX_TEXT_BYTES)
}

export async function readUnder(
  objects: Objects,
  tree: string,
  roots: string[],
  wanted: (path: string) => boolean,
): Promise<Map<string, string>> {
  const rawRoots = roots.map(toRaw)
  const found = await filesAt(objects, tree, rawRoots, (folder) => isUnder(folder, rawRoots))
  const files = [...found].filter(([path]) => wanted(fromRaw(path)))
  return readTexts(objects, await withSizes(objects, files), MAX_DOCUMENT_BYTES)
}

async function readTexts(objects: Objects, found: TreeEntry[], maxBytes: number): Promise<Map<string, string>> {
  const entries = found.filter(({ mode, bytes }) => mode !== NESTED_REPOSITORY_MODE && bytes <= maxBytes)
  const blobs = await readBlobs(
    objects,
    entries.map(({ id }) => id),
  )
  return new Map(
    entries.flatMap(({ path, id }) => {
      const content = blobs.get(id)
      return content && !isBinary(content) ? [[path, content.toString()]] : []
    }),
  )
}
