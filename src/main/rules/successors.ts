import type { Task } from '@shared/model/plan'
import { MADE_ID } from '@shared/task-names'

/**
 * A task without an id of its own gets a new one when it is reworded past recognition. For each of the given tasks that
 * has gone, this finds the new tasks that stand in its place, between the same neighbours.
 */
export function successorsOf(ids: ReadonlySet<string>, before: Task[], after: Task[]): Map<string, string[]> {
  const [old, present] = [before, after].map((tasks) => new Set(tasks.map(({ id }) => id))) as [
    Set<string>,
    Set<string>,
  ]
  const gone = gapsOf(before, present)
  const added = gapsOf(after, old)
  const successors = new Map<string, string[]>()
  for (const [anchor, vanished] of gone) {
    const fresh = added.get(anchor) ?? []
    for (const [index, id] of vanished.entries()) {
      if (!ids.has(id) || !MADE_ID.test(id) || fresh.length === 0) continue
      successors.set(id, fresh.length === vanished.length ? fresh.slice(index, index + 1) : fresh)
    }
  }
  return successors
}

/** The runs of tasks that are not in `shared`, by the shared task that each follows. */
function gapsOf(tasks: Task[], shared: Set<string>): Map<string | null, string[]> {
  const gaps = new Map<string | null, string[]>()
  let anchor: string | null = null
  for (const { id } of tasks) {
    if (shared.has(id)) anchor = id
    else if (!gaps.get(anchor)?.push(id)) gaps.set(anchor, [id])
  }
  return gaps
}
