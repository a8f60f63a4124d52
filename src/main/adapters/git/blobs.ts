import { isUnder } from '../process/paths'
import type { Git } from './git'
import type { TreeEntry } from './types'

export const NESTED_REPOSITORY_MODE = '160000'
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

export async function listEntries(git: Git, tree: string, paths: string[]): Promise<TreeEntry[]> {
  const wanted = new Set(paths.filter((path) => path !== '' && !/^\/|(^|\/)\.\.(\/|$)|\0/.test(path)))
  return listTree(git, tree, [...wanted], (path) => wanted.has(path))
}

async function listTree(
  git: Git,
  tree: string,
  roots: string[],
  wanted: (path: string) => boolean,
): Promise<TreeEntry[]> {
  if (roots.length === 0) return []
  const args = ['ls-tree', '-r', '-l', '-z', '--full-tree', '--', tree, ...pathspecs(roots)]
  return (await git.fields(args)).flatMap((record) => {
    const tab = record.indexOf('\t')
    const [mode = '', , id = '', size] = record.slice(0, tab).split(/ +/)
    const path = record.slice(tab + 1)
    return wanted(path) ? [{ path, mode, id, bytes: Number(size) || 0 }] : []
  })
}

/** By id. Missing ones are left out. */
export async function readBlobs(git: Git, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>()
  if (ids.length === 0) return blobs
  const output = await git.bytes(['cat-file', '--batch'], { input: `${[...new Set(ids)].join('\n')}\n` })
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ')
    if (size !== undefined) blobs.set(id, output.subarray(start, start + Number(size)))
    at = size === undefined ? start : start + Number(size) + 1
  }
  return blobs
}

export async function readFiles(git: Git, tree: string, paths: string[]): Promise<Map<string, string>> {
  return readTexts(git, await listEntries(git, tree, paths), MAX_TEXT_BYTES)
}

export async function readUnder(
  git: Git,
  tree: string,
  roots: string[],
  wanted: (path: string) => boolean,
): Promise<Map<string, string>> {
  const entries = await listTree(git, tree, roots, (path) => isUnder(path, roots) && wanted(path))
  return readTexts(git, entries, MAX_DOCUMENT_BYTES)
}

async function readTexts(git: Git, found: TreeEntry[], maxBytes: number): Promise<Map<string, string>> {
  const entries = found.filter(({ mode, bytes }) => mode !== NESTED_REPOSITORY_MODE && bytes <= maxBytes)
  const blobs = await readBlobs(
    git,
    entries.map(({ id }) => id),
  )
  return new Map(
    entries.flatMap(({ path, id }) => {
      const content = blobs.get(id)
      return content && !isBinary(content) ? [[path, content.toString()]] : []
    }),
  )
}
