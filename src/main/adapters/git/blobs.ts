import type { Git } from './git'
import type { TreeEntry } from './types'

export const NESTED_REPOSITORY_MODE = '160000'
const MAX_TEXT_BYTES = 2 * 1024 * 1024
/** As far as git itself looks for a NUL. */
const SNIFF_BYTES = 8000
/** Windows allows a command line 32,767 characters. */
const MAX_PATHSPEC_CHARS = 16_000

export const isBinary = (content: Buffer): boolean => content.subarray(0, SNIFF_BYTES).includes(0)

export async function listEntries(git: Git, tree: string, paths: string[]): Promise<TreeEntry[]> {
  const wanted = new Set(paths.filter((path) => path !== '' && !/^\/|(^|\/)\.\.(\/|$)|\0/.test(path)))
  if (wanted.size === 0) return []
  const narrowed = [...wanted].join(' ').length <= MAX_PATHSPEC_CHARS ? wanted : []
  const args = [
    'ls-tree',
    '-r',
    '-l',
    '-z',
    '--full-tree',
    '--',
    tree,
    ...[...narrowed].map((path) => `:(literal)${path}`),
  ]
  return (await git.fields(args)).flatMap((record) => {
    const tab = record.indexOf('\t')
    const [mode = '', , id = '', size] = record.slice(0, tab).split(/ +/)
    const path = record.slice(tab + 1)
    return wanted.has(path) ? [{ path, mode, id, bytes: Number(size) || 0 }] : []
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
  const entries = (await listEntries(git, tree, paths)).filter(
    ({ mode, bytes }) => mode !== NESTED_REPOSITORY_MODE && bytes <= MAX_TEXT_BYTES,
  )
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
