import { foldersOf } from '../process/paths'
import { gitFailure } from './failures'
import type { GitObject, Objects } from './objects'

export const NESTED_REPOSITORY_MODE = '160000'
const FOLDER_MODE = '40000'

/** A mode and an object id, as in "100644 1a2b…". */
export type Entry = string

export interface Difference {
  /** Null where the file does not exist. */
  from: Entry | null
  to: Entry | null
}

export const isGitlink = (entry: Entry | null): boolean => entry?.startsWith(NESTED_REPOSITORY_MODE) ?? false

interface Children {
  /** By raw name. */
  files: Map<string, Entry>
  folders: Map<string, string>
}

async function treeObject(objects: Objects, name: string): Promise<GitObject> {
  const object = await objects.read(`${name}^{tree}`)
  if (!object) throw gitFailure(['cat-file'], `the repository has no tree ${name}`)
  return object
}

export async function treeOf(objects: Objects, commit: string): Promise<string> {
  return (await treeObject(objects, commit)).id
}

/** A tree object is a run of `<mode> <name>\0<id in binary>`. Null is the empty tree. */
async function readTree(objects: Objects, tree: string | null): Promise<Children> {
  const children: Children = { files: new Map(), folders: new Map() }
  if (tree === null) return children
  const object = await treeObject(objects, tree)
  const { content } = object
  const text = content.toString('latin1')
  for (let at = 0; at < text.length;) {
    const [space, nul] = [text.indexOf(' ', at), text.indexOf('\0', at)]
    if (space < 0 || nul < space) throw gitFailure(['cat-file'], `the tree ${tree} is damaged`)
    const [mode, name] = [canonicalMode(text.slice(at, space)), text.slice(space + 1, nul)]
    at = nul + 1 + object.id.length / 2
    const id = content.toString('hex', nul + 1, at)
    if (mode === FOLDER_MODE) children.folders.set(name, id)
    else children.files.set(name, `${mode} ${id}`)
  }
  return children
}

/** Old repositories hold modes such as 100664 and 040000. */
function canonicalMode(written: string): string {
  const mode = parseInt(written, 8)
  const kind = mode & 0o170000
  if (kind === 0o100000) return mode & 0o100 ? '100755' : '100644'
  return kind === 0o040000 || kind === 0o120000 ? kind.toString(8) : NESTED_REPOSITORY_MODE
}

const inOrder = <T>(found: [string, T][]): Map<string, T> => new Map(found.sort(([a], [b]) => (a < b ? -1 : 1)))

/** Between two trees or commits, by raw path. A rename is a deletion and an addition. */
export async function differences(
  objects: Objects,
  from: string | null,
  to: string | null,
): Promise<Map<string, Difference>> {
  const found: [string, Difference][] = []
  const compare = async (prefix: string, one: string | null, other: string | null): Promise<void> => {
    if (one === other) return
    const [old, now] = await Promise.all([readTree(objects, one), readTree(objects, other)])
    for (const name of new Set([...old.files.keys(), ...now.files.keys()])) {
      const difference = { from: old.files.get(name) ?? null, to: now.files.get(name) ?? null }
      if (difference.from !== difference.to) found.push([prefix + name, difference])
    }
    await Promise.all(
      [...new Set([...old.folders.keys(), ...now.folders.keys()])].map((name) =>
        compare(`${prefix}${name}/`, old.folders.get(name) ?? null, now.folders.get(name) ?? null),
      ),
    )
  }
  await compare('', from, to)
  return inOrder(found)
}

/** By raw path: the files at these raw paths, and those in the folders that `isWanted` names by their closing slash. */
export async function filesAt(
  objects: Objects,
  tree: string,
  paths: string[],
  isWanted: (rawFolder: string) => boolean = () => false,
): Promise<Map<string, Entry>> {
  const named = new Set(paths)
  const onTheWay = new Set(paths.flatMap(foldersOf))
  const found: [string, Entry][] = []
  const visit = async (prefix: string, id: string): Promise<void> => {
    const { files, folders } = await readTree(objects, id)
    const wantsAll = isWanted(prefix)
    for (const [name, entry] of files) if (wantsAll || named.has(prefix + name)) found.push([prefix + name, entry])
    await Promise.all(
      [...folders].map(async ([name, inner]) => {
        const folder = `${prefix}${name}/`
        if (onTheWay.has(prefix + name) || isWanted(folder)) await visit(folder, inner)
      }),
    )
  }
  if (paths.length > 0) await visit('', tree)
  return inOrder(found)
}

/** Lists a tree's folders and nested repositories by raw path. It reads only the folders that the last listing lacked. */
export function folderLister(objects: Objects): (tree: string) => Promise<string[]> {
  type Inner = [name: string, tree: string | null][]
  let known = new Map<string, Inner>()
  const innerOf = ({ files, folders }: Children): Inner => [
    ...folders,
    ...[...files].flatMap(([name, entry]): Inner => (isGitlink(entry) ? [[name, null]] : [])),
  ]
  return async (tree) => {
    const seen = new Map<string, Inner>()
    const found: string[] = []
    const visit = async (prefix: string, id: string): Promise<void> => {
      const inner = known.get(id) ?? innerOf(await readTree(objects, id))
      seen.set(id, inner)
      for (const [name] of inner) found.push(prefix + name)
      await Promise.all(inner.flatMap(([name, child]) => (child === null ? [] : visit(`${prefix}${name}/`, child))))
    }
    await visit('', tree)
    // The top may be named by a ref, which moves.
    seen.delete(tree)
    known = seen
    return found.sort()
  }
}
