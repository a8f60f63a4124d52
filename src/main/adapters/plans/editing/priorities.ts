interface Ranked {
  priority: number | null
}

/** Whether each task has a priority of its own, as in 1, 2, 3, as opposed to classes such as "high". */
function isSequence(rows: Ranked[]): boolean {
  return new Set(rows.map((row) => row.priority).filter((priority) => priority !== null)).size === rows.length
}

/** The priority that keeps a task last. `ordered` is in work order. */
export function lastPriority(ordered: Ranked[]): number | null {
  const last = ordered.length === 0 ? 0 : (ordered.at(-1)?.priority ?? null)
  return last !== null && isSequence(ordered) ? last + 1 : last
}

/** Takes the moved rows out and puts them before the anchor, or last without one. */
export function reorder<Row>(rows: Row[], moved: Row[], anchor: Row | undefined): Row[] {
  const leaving = new Set(moved)
  const rest = rows.filter((row) => !leaving.has(row))
  const at = anchor === undefined ? rest.length : rest.indexOf(anchor)
  return [...rest.slice(0, at), ...moved, ...rest.slice(at)]
}

/**
 * Priority outranks file order, so a move has to change it too. A sequence is dealt out again in the new order;
 * otherwise the moved tasks join the class of their new neighbour.
 */
export function prioritiesAfterMove<Row extends Ranked>(
  ordered: Row[],
  moved: Row[],
  anchor: Row | undefined,
): Map<Row, number | null> {
  const next = reorder(ordered, moved, anchor)
  if (isSequence(ordered)) return new Map(next.map((row, index) => [row, ordered[index]?.priority ?? null]))
  const neighbour = anchor ?? next.at(-moved.length - 1)
  return new Map(neighbour ? moved.map((row) => [row, neighbour.priority]) : [])
}
