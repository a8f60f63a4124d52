export const NODE = { width: 212, height: 58 }
const GAP = { x: 52, y: 12 }

interface Linked {
  id: string
  task: { dependsOn: string[] }
}

export interface Placed<T> {
  item: T
  x: number
  y: number
}

/** Each task one step right of its deepest dependency. Inside a cycle, the edge that closes it is left out of the count. */
function depthsOf(items: Linked[]): Map<string, number> {
  const byId = new Map(items.map((item) => [item.id, item]))
  const depths = new Map<string, number>()
  const depthOf = (id: string): number => {
    const item = byId.get(id)
    if (item && !depths.has(id)) {
      depths.set(id, -1)
      depths.set(id, Math.max(-1, ...item.task.dependsOn.map(depthOf)) + 1)
    }
    return depths.get(id) ?? -1
  }
  for (const { id } of items) depthOf(id)
  return depths
}

/** Lays tasks out in columns, each as level with its dependencies as there is room for. */
export function layOut<T extends Linked>(items: T[]): Map<string, Placed<T>> {
  const depths = depthsOf(items)
  const placed = new Map<string, Placed<T>>()
  const wantedY = ({ task }: T): number => {
    const ys = task.dependsOn.flatMap((id) => placed.get(id)?.y ?? [])
    return ys.length > 0 ? Math.min(...ys) : 0
  }
  for (let depth = 0; placed.size < items.length; depth++) {
    const column = items.filter(({ id }) => depths.get(id) === depth).map((item) => ({ item, wanted: wantedY(item) }))
    let freeY = 0
    for (const { item, wanted } of column.sort((a, b) => a.wanted - b.wanted)) {
      const y = Math.max(wanted, freeY)
      placed.set(item.id, { item, x: depth * (NODE.width + GAP.x), y })
      freeY = y + NODE.height + GAP.y
    }
  }
  return placed
}

/** A curve from the right of a dependency to the left of the task that waits for it. */
export function edgePath(from: Placed<unknown>, to: Placed<unknown>): string {
  const [x1, y1, x2, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.x, to.y + NODE.height / 2]
  const bend = GAP.x / 2
  // An edge that runs backwards dips below the tasks that would hide it.
  const dip = x2 > x1 ? 0 : NODE.height
  return `M${x1} ${y1}C${x1 + bend + dip} ${y1 + dip} ${x2 - bend - dip} ${y2 + dip} ${x2} ${y2}`
}
