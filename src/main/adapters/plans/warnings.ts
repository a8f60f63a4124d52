import type { Plan, PlanWarning, Task } from '@shared/model/plan'

/** Past any of these, a task rarely fits one context window. */
const MAX_CRITERIA = 12
const MAX_STEPS = 15
const MAX_DESCRIPTION_CHARS = 4000
const NAMED_IN_CYCLE = 8

/** Dependency cycles among open tasks, each as its ids in order. Walks with its own stack, since chains can be long. */
export function findCycles(open: Task[]): string[][] {
  const byId = new Map(open.map((task) => [task.id, task]))
  const finished = new Set<string>()
  const cycles: string[][] = []
  for (const start of open) {
    if (finished.has(start.id)) continue
    const path = [{ task: start, edge: 0 }]
    const depths = new Map([[start.id, 0]])
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const id = top.task.dependsOn[top.edge++]
      if (id === undefined) {
        finished.add(top.task.id)
        path.pop()
        continue
      }
      const task = byId.get(id)
      if (!task || finished.has(id)) continue
      const depth = depths.get(id)
      if (depth === undefined) {
        depths.set(id, path.push({ task, edge: 0 }) - 1)
        continue
      }
      // Its members leave the walk, so that no task is reported twice.
      const cycle = path.splice(depth).map((step) => step.task.id)
      for (const member of cycle) finished.add(member)
      cycles.push(cycle)
    }
  }
  return cycles
}

function cycleWarnings(cycle: string[]): PlanWarning[] {
  const named = cycle.length > NAMED_IN_CYCLE ? [...cycle.slice(0, NAMED_IN_CYCLE), '…'] : cycle
  const message = `${[...named, cycle[0]].join(' → ')} is a dependency cycle, so none of it can start. Remove one dependency.`
  return cycle.map((taskId) => ({ kind: 'cycle', taskId, message }))
}

function excessOf(task: Task): string | null {
  if (task.criteria.length > MAX_CRITERIA) return `${task.criteria.length} criteria`
  if (task.steps.length > MAX_STEPS) return `${task.steps.length} steps`
  return task.description.length > MAX_DESCRIPTION_CHARS ? 'a very long description' : null
}

export function planWarnings(plan: Plan): PlanWarning[] {
  // Built only when needed: the board asks for warnings at every change, however large the plan.
  let ids: Set<string> | undefined
  const inPlan = (id: string): boolean => (ids ??= new Set(plan.tasks.map((task) => task.id))).has(id)
  const open = plan.tasks.filter((task) => !task.done)
  const warnings = findCycles(open.filter((task) => task.dependsOn.length > 0)).flatMap(cycleWarnings)
  const warn = (kind: PlanWarning['kind'], task: Task, message: string): void => {
    warnings.push({ kind, taskId: task.id, message })
  }

  const { conflictLine } = plan
  const nearest = conflictLine ? (plan.tasks.find((task) => task.line > conflictLine) ?? plan.tasks.at(-1)) : undefined
  if (nearest) {
    const message = `${plan.file} has a merge conflict at line ${conflictLine}, so both versions count as tasks. Resolve it.`
    warn('conflict-markers', nearest, message)
  }
  for (const task of plan.tasks) {
    const repeated = task.id.includes('#') ? /^(.*)#\d+$/.exec(task.id)?.[1] : undefined
    if (repeated !== undefined && inPlan(repeated)) {
      warn('duplicate-id', task, `The id ${repeated} is used again on line ${task.line}. Give this task its own.`)
    }
  }
  const holdsChecks = plan.fields.includes('criteria') || plan.fields.includes('steps')
  for (const task of open) {
    for (const id of task.dependsOn.filter((dependency) => !inPlan(dependency))) {
      warn(
        'missing-dependency',
        task,
        `${task.id} depends on ${id}, which is not in the plan, and will not wait for it.`,
      )
    }
    if (holdsChecks && task.criteria.length + task.steps.length === 0 && !task.specFile?.endsWith('.md')) {
      warn('nothing-checkable', task, `Nothing says when ${task.id} is done. Add something that can be checked.`)
    }
    const excess = excessOf(task)
    if (excess) warn('too-big', task, `${task.id} has ${excess}, which may be too much for one iteration. Split it.`)
  }
  return warnings
}
