import type { Task } from './model/plan'

/** More than this rarely fits one context window, however small each task is. */
const MAX_TASKS_AN_ITERATION = 15
const NONE: ReadonlySet<string> = new Set()

const rankOf = (task: Pick<Task, 'priority'>): number => task.priority ?? Number.MAX_SAFE_INTEGER
const isWanted = (task: Task): boolean => !task.done && !task.optional

/** By priority, then file order. Tasks without a priority come last. */
export function inWorkOrder<Ranked extends Pick<Task, 'priority'>>(tasks: readonly Ranked[]): Ranked[] {
  return [...tasks].sort((a, b) => rankOf(a) - rankOf(b))
}

/** These ids, and those of every task that is nested in one of them. */
export function withDescendants(tasks: readonly Pick<Task, 'id' | 'parent'>[], ids: Iterable<string>): Set<string> {
  const children = new Map<string, string[]>()
  for (const { id, parent } of tasks) if (parent && !children.get(parent)?.push(id)) children.set(parent, [id])
  const reached = new Set(ids)
  for (const id of reached) for (const child of children.get(id) ?? []) reached.add(child)
  return reached
}

/** The open, required tasks that wait for nothing. `finished` are taken as done. */
export function readyTasks(tasks: readonly Task[], skip: ReadonlySet<string>, finished = NONE): Task[] {
  const open = tasks.filter((task) => !task.done && (finished.size === 0 || !finished.has(task.id)))
  let openIds: Set<string> | undefined
  const isOpen = (id: string): boolean => (openIds ??= new Set(open.map((task) => task.id))).has(id)
  const wanted = open.filter(isWanted)
  const stage = wanted.reduce((lowest, task) => Math.min(lowest, task.stage ?? Infinity), Infinity)
  // A hold that was left on a parent which is now done holds nothing.
  const skipped = withDescendants(tasks, [...skip].filter(isOpen))
  return wanted.filter(
    (task) =>
      (skipped.size === 0 || !skipped.has(task.id)) && (task.stage ?? stage) <= stage && !task.dependsOn.some(isOpen),
  )
}

/**
 * The first open, required task that waits for no other task and no earlier stage. A dependency that is not in the
 * plan holds nothing up. Skipping a task skips what is nested in it. With `running`, the tasks that other lanes have
 * in hand, it is one that may run beside those.
 */
export function nextTask(tasks: readonly Task[], skip: ReadonlySet<string>, running = NONE): Task | null {
  const ready = readyTasks(tasks, running.size > 0 ? new Set([...skip, ...running]) : skip)
  if (running.size === 0) return ready.reduce<Task | null>((a, b) => (a && rankOf(a) <= rankOf(b) ? a : b), null)

  const byId = new Map(tasks.map((task) => [task.id, task]))
  const inHand = [...running].flatMap((id) => byId.get(id) ?? [])
  const above = new Set(inHand.map((task) => task.parent))
  for (const id of above) if (id) above.add(byId.get(id)?.parent ?? null)
  const next = inWorkOrder(ready).find((task) => !above.has(task.id))
  if (!next) return null
  const ahead = tasks.slice(0, tasks.indexOf(next)).filter((task) => isWanted(task) && !skip.has(task.id))
  return [next, ...inHand, ...ahead].some((task) => task.parallel === false) ? null : next
}

/**
 * The tasks that an iteration for `first` is to finish, in order and starting with it: with `wholeSection` the rest
 * of its section, and in any case a parent that only waited for these.
 */
export function tasksOfIteration(
  tasks: readonly Task[],
  first: Task,
  { wholeSection = false, skip = NONE }: { wholeSection?: boolean; skip?: ReadonlySet<string> } = {},
): Task[] {
  const taken = [first]
  // Headings such as "Tests" repeat, so a section is one unbroken run.
  const at = tasks.findIndex((task) => task.id === first.id)
  const end = tasks.findIndex((task, index) => index > at && task.section !== first.section)
  const section = new Set(wholeSection && first.section !== null ? tasks.slice(at, end === -1 ? undefined : end) : [])
  const sumsUp = (task: Task): boolean =>
    task.criteria.length === 0 && taken.some(({ id, parent }) => parent === task.id && task.dependsOn.includes(id))
  while (taken.length < MAX_TASKS_AN_ITERATION) {
    const ready = inWorkOrder(readyTasks(tasks, skip, new Set(taken.map((task) => task.id))))
    const next = ready.find((task) => section.has(task) || sumsUp(task))
    if (!next) break
    taken.push(next)
  }
  return taken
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
