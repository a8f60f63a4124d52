import type { Task } from './model/plan'

const rankOf = (task: Pick<Task, 'priority'>): number => task.priority ?? Number.MAX_SAFE_INTEGER

/** By priority, then file order. Tasks without a priority come last. */
export function inWorkOrder<Ranked extends Pick<Task, 'priority'>>(tasks: readonly Ranked[]): Ranked[] {
  return [...tasks].sort((a, b) => rankOf(a) - rankOf(b))
}

/** The first open, required task that waits for no other. A dependency that is not in the plan holds nothing up. */
export function nextTask(tasks: readonly Task[], skip: ReadonlySet<string>): Task | null {
  const open = new Set(tasks.filter((task) => !task.done).map((task) => task.id))
  let best: Task | null = null
  for (const task of tasks) {
    if (task.done || task.optional || skip.has(task.id) || task.dependsOn.some((id) => open.has(id))) continue
    if (!best || rankOf(task) < rankOf(best)) best = task
  }
  return best
}

/** The open tasks that wait for this one, directly or through other open tasks, in file order. */
export function dependantsOf(tasks: readonly Task[], id: string): Task[] {
  const waiting = new Map<string, string[]>()
  for (const task of tasks.filter(({ done }) => !done)) {
    for (const dependency of task.dependsOn) {
      if (!waiting.get(dependency)?.push(task.id)) waiting.set(dependency, [task.id])
    }
  }
  const reached = new Set([id])
  for (const current of reached) for (const next of waiting.get(current) ?? []) reached.add(next)
  return tasks.filter((task) => task.id !== id && reached.has(task.id))
}
