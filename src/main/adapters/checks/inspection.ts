import type { CheckModel } from './definitions/selection'
import type { FileChange, Trees } from './tree-files'

/** What every rule gets to see of an iteration. */
export interface Inspection {
  /** Without bookkeeping. */
  changes: FileChange[]
  trees: Trees
  models: { before: CheckModel; after: CheckModel }
}

export function oldPaths(changes: FileChange[]): string[] {
  return changes.filter(({ status, binary }) => status !== 'added' && !binary).map(({ oldPath }) => oldPath)
}

export function newPaths(changes: FileChange[]): string[] {
  return changes.filter(({ status, binary }) => status !== 'deleted' && !binary).map(({ path }) => path)
}
