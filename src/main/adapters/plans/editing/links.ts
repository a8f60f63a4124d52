import { NightloopError } from '@shared/errors'
import { canHoldDependencies, withLinks } from '@shared/lanes'
import type { Task, TaskLink } from '@shared/model/plan'
import { findCycles } from '../warnings'
import type { OpenPlan } from './open-plan'

/** Why these dependencies cannot be added, in a sentence; null if they can. */
export function faultInLinks(tasks: readonly Task[], links: readonly TaskLink[]): string | null {
  const known = new Set(tasks.map(({ id }) => id))
  const unknown = links.flatMap(({ id, dependsOn }) => [id, ...dependsOn]).find((id) => !known.has(id))
  if (unknown !== undefined) return `${unknown} is not a task of the plan.`
  const linked = new Set(links.map(({ id }) => id))
  const open = withLinks(tasks, links).filter(({ done }) => !done)
  const cycle = findCycles(open).find((ids) => ids.some((id) => linked.has(id)))
  return cycle ? `${[...cycle, cycle[0]].join(' → ')} would be a dependency cycle.` : null
}

export function addLinks({ plan, editor }: OpenPlan, links: TaskLink[]): void {
  const fault = canHoldDependencies(plan)
    ? faultInLinks(plan.tasks, links)
    : `${plan.file} has no place for a task's dependencies.`
  if (fault) throw new NightloopError('usage', `${fault} Nothing was saved.`)
  for (const [index, { id, dependsOn }] of withLinks(plan.tasks, links).entries())
    if (dependsOn.length !== plan.tasks[index]?.dependsOn.length) editor.update(id, { dependsOn })
}
