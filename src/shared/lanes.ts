import type { Plan, Task, TaskLink } from './model/plan'
import type { RepoSettings } from './model/settings'
import { ActiveRun, type LaneStatus } from './model/status'
import { taskName } from './task-names'

type InHand = NonNullable<ActiveRun['current']>

/** JSON lists, which take one more key in a task whether or not any has it yet. */
const OPEN_TO_NEW_KEYS: Plan['format'][] = ['agent', 'prd', 'features']

export function usesLanes({ parallel, pullRequests }: RepoSettings): boolean {
  return parallel > 1 || pullRequests
}

/** Every iteration that is under way, in the order of the lanes. */
export function iterationsInHand(run: ActiveRun | null | undefined): InHand[] {
  if (!run) return []
  return (run.lanes.length > 0 ? run.lanes : [run]).flatMap(({ current }) => current ?? [])
}

export function laneOfTask(run: ActiveRun | null | undefined, taskId: string): LaneStatus | undefined {
  return run?.lanes.find(({ current }) => current?.taskId === taskId)
}

export function namesInHand(run: ActiveRun): string {
  return iterationsInHand(run).map(taskName).join(' · ')
}

/** Whether a change to the checkout must wait. Lanes work elsewhere, and leave it free. */
export function holdsCheckout(run: ActiveRun | null | undefined): run is ActiveRun & { current: InHand } {
  return !!run?.current && ActiveRun.parse(run).lanes.length === 0
}

export function canHoldDependencies({ fields, format }: Plan): boolean {
  return fields.includes('dependsOn') || OPEN_TO_NEW_KEYS.includes(format)
}

/** The tasks as they would be with these dependencies added. */
export function withLinks(tasks: readonly Task[], links: readonly TaskLink[]): Task[] {
  const added = new Map<string, string[]>()
  for (const { id, dependsOn } of links) added.set(id, [...(added.get(id) ?? []), ...dependsOn])
  return tasks.map((task) => {
    const more = added.get(task.id)
    return more ? { ...task, dependsOn: [...new Set([...task.dependsOn, ...more])] } : task
  })
}
