import { inspectWork } from '@main/adapters/checks'
import type { FileChange } from '@main/adapters/checks/tree-files'

export type Files = Record<string, string>
/** Null deletes a file. */
export type Edits = Record<string, string | null>

/** Two trees, named `before` and `after`, as the integrity rules read them. */
export function memoryTrees(before: Files, edits: Edits) {
  const after = Object.fromEntries(Object.entries({ ...before, ...edits }).filter(([, text]) => text !== null)) as Files
  const trees: Record<string, Files> = { before, after }
  const changes = Object.keys(edits)
    .filter((path) => before[path] !== after[path])
    .map((path): FileChange => {
      const status = !(path in before) ? 'added' : path in after ? 'modified' : 'deleted'
      return { status, path, oldPath: path, binary: false, linesAdded: 1, linesRemoved: 1 }
    })
  const reader = {
    listFiles: async (tree: string) => Object.keys(trees[tree]!),
    readFiles: async (tree: string, paths: string[]) =>
      new Map(paths.filter((path) => path in trees[tree]!).map((path) => [path, trees[tree]![path]!])),
  }
  return { reader, before: 'before', after: 'after', changes }
}

export function inspect(before: Files, edits: Edits, options: Partial<Parameters<typeof inspectWork>[0]> = {}) {
  const defaults = { isBookkeeping: () => false, prefix: '', checks: [], protect: [], allowTestChanges: false }
  return inspectWork({ ...memoryTrees(before, edits), ...defaults, ...options })
}

/** The kinds found, as one string: violations in capitals, then flags. */
export async function kindsOf(...args: Parameters<typeof inspect>) {
  const { violations, flags } = await inspect(...args)
  const kinds = [...violations.map(({ kind }) => kind.toUpperCase()), ...flags.map(({ kind }) => kind)]
  return [...new Set(kinds)].join(' ')
}
