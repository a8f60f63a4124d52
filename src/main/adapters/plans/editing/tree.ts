import type { Task } from '@shared/model/plan'
import type { Place } from './editor'

/**
 * A move never changes a task's parent. The board shows a tree as one list, so `before` may be at any depth:
 * this finds the place among the siblings that it stands for. Null where the tasks can go no further.
 */
export function placeAmongSiblings(ordered: Task[], moved: Task[], before: string | null): Place | null {
  const [first] = moved
  if (!first) return null
  const byId = new Map(ordered.map((task) => [task.id, task]))
  const siblings = ordered.filter((task) => task.parent === first.parent && !moved.includes(task))
  const target = before === null ? undefined : byId.get(before)
  const isBelow = (task: Task): boolean => ordered.indexOf(task) > ordered.indexOf(first)

  const lineage = new Set(target ? [target] : [])
  for (const task of lineage) lineage.add(byId.get(task.parent ?? '') ?? task)
  const sibling = [...lineage].find((task) => task.parent === first.parent)
  if (sibling && moved.includes(sibling)) {
    const below = siblings.filter(isBelow)
    const next = below.find((task) => task.done === first.done) ?? below[0]
    return next ? { after: next.id } : null
  }
  if (sibling) return sibling === target || !isBelow(sibling) ? { before: sibling.id } : { after: sibling.id }
  if (first.parent === null) return { before: null }
  const [top, bottom] = [siblings[0], siblings.at(-1)]
  if (!top || !bottom) return null
  return target && !isBelow(target) ? { before: top.id } : { after: bottom.id }
}
