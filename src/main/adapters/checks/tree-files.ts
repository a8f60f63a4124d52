/** Paths start at the top of the repository. */
export interface FileChange {
  status: 'added' | 'modified' | 'deleted' | 'renamed'
  path: string
  /** Differs from `path` only for a rename. */
  oldPath: string
  binary: boolean
  linesAdded: number
  linesRemoved: number
}

export interface TreeReader {
  /** The text of each file that exists in the tree and is neither binary nor too large. */
  readFiles(tree: string, paths: string[]): Promise<Map<string, string>>
  listFiles(tree: string): Promise<string[]>
}

/** Bounds the text that one answer from git can hold. */
const BATCH_FILES = 200

/** The files of a tree, each read from git at most once. */
export interface TreeFiles {
  /** Those of `paths` that exist as text, in their order. */
  read(paths: string[]): Promise<Map<string, string>>
  list(): Promise<string[]>
}

export interface Trees {
  before: TreeFiles
  after: TreeFiles
}

export function openTrees(source: { reader: TreeReader; before: string; after: string; changes: FileChange[] }): Trees {
  const { reader, before, after } = source
  const changed = new Set(source.changes.flatMap(({ path, oldPath }) => [path, oldPath]))
  const texts = new Map<string, string | undefined>()

  const open = (tree: string): TreeFiles => {
    const keyOf = (path: string): string => (changed.has(path) ? `${tree}:${path}` : `:${path}`)
    let listing: Promise<string[]> | undefined
    return {
      list: () => (listing ??= reader.listFiles(tree)),
      async read(paths) {
        const missing = [...new Set(paths)].filter((path) => !texts.has(keyOf(path)))
        for (let start = 0; start < missing.length; start += BATCH_FILES) {
          const batch = missing.slice(start, start + BATCH_FILES)
          const found = await reader.readFiles(tree, batch)
          for (const path of batch)
            texts.set(
              keyOf(path),
              found
                .get(path)
                ?.replace(/^\uFEFF/, '')
                .replace(/\r\n/g, '\n'),
            )
        }
        return new Map(
          paths.flatMap((path) => {
            const text = texts.get(keyOf(path))
            return text === undefined ? [] : [[path, text] as const]
          }),
        )
      },
    }
  }
  return { before: open(before), after: open(after) }
}
