import type { ProcessRow } from './process-table'

export interface Tree {
  /** A child of this process that leads its own process group. It may have exited already. */
  pid?: number
  /** From `withMarks`. */
  mark?: string
  /** Our own children are wrappers whose exit kills the rest outright, so they are held still and ended last. */
  wrapped?: boolean
}

export const idOf = (row: ProcessRow): string => `${row.pid} ${row.started}`

/** `known` holds earlier members, which stay members after the parent that linked them has died. */
export function membersOf(table: ProcessRow[], tree: Tree, known: Set<string>, self: number): ProcessRow[] {
  const byPid = new Map(table.map((row) => [row.pid, row]))
  const spared = new Set<number>()
  for (let row = byPid.get(self); row && !spared.has(row.pid); row = byPid.get(row.parent)) spared.add(row.pid)

  const pids = new Set<number>()
  if (tree.pid !== undefined && tree.pid > 1 && !spared.has(tree.pid)) {
    // The pid may have been freed and given to a stranger, or to a child of ours that has another tree's mark.
    const root = byPid.get(tree.pid)
    const inherited = byPid.get(self)?.marks ?? []
    if (!root || (root.parent === self && root.marks.every((mark) => inherited.includes(mark)))) pids.add(tree.pid)
  }
  const belongs = (row: ProcessRow): boolean =>
    row.marks.some((mark) => mark === tree.mark) || known.has(idOf(row)) || pids.has(row.parent) || pids.has(row.group)
  for (let before = -1; before !== pids.size;) {
    before = pids.size
    for (const row of table) if (!spared.has(row.pid) && belongs(row)) pids.add(row.pid)
  }
  return table.filter((row) => pids.has(row.pid))
}
