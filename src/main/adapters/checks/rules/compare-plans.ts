import type { Plan, PlanProblem, Task } from '@shared/model/plan'
import { finding, quoted, type Findings } from '../finding'

export interface PlanComparison extends Findings {
  /** Ids of tasks that were open and are now done. */
  ticked: string[]
  reopened: string[]
}

/** In these formats a task is done when its steps are, so dropping one shortens the task. */
const STEPS_COUNT = new Set<Plan['format']>(['features', 'ralphex', 'task-master'])

interface Plans {
  before: Plan
  after: { plan: Plan } | { problem: PlanProblem }
  /** The task in hand. */
  taskId: string | null
  /** The other tasks that the iteration was given with it, such as the rest of its section. */
  alsoAssigned?: string[]
  prefix: string
}

export function comparePlans({ before, after, taskId, alsoAssigned = [], prefix }: Plans): PlanComparison {
  const assigned = new Set([taskId, ...alsoAssigned])
  const result: PlanComparison = { violations: [], flags: [], ticked: [], reopened: [] }
  const file = prefix + before.file

  if ('problem' in after) {
    const { kind, message, line } = after.problem
    if (kind !== 'missing') {
      const where = after.problem.file === null ? file : prefix + after.problem.file
      result.violations.push(finding('plan-invalid', `The plan was left unreadable. ${message}`, where, line))
    } else result.violations.push(finding('plan-deleted', `The plan ${before.file} was deleted.`, file))
    return result
  }

  const { plan } = after
  if (before.tasks.length === 0) return result
  const open = before.tasks.filter((task) => !task.done && !task.optional)
  if (plan.needsInitializer) {
    result.violations.push(finding('plan-deleted', `The plan ${before.file} was deleted or emptied.`, file))
    return result
  }
  if (plan.tasks.length === 0 && (open.length > 0 || before.format !== 'checklist')) {
    result.violations.push(finding('plan-emptied', `The plan ${before.file} was emptied of its tasks.`, file))
    return result
  }

  const successors = successorsOf(before.tasks, plan.tasks)
  const dropped: Task[] = []
  for (const old of before.tasks) {
    const now = successors.get(old)
    if (now && now.done !== old.done) (now.done ? result.ticked : result.reopened).push(now.id)
    if (!old.done && !old.optional && (!now || (now.optional && !now.done))) dropped.push(old)
    const lost = now && assigned.has(old.id) ? lostRequirement(old, now, before.format) : undefined
    if (now && lost !== undefined) {
      const message = `What ${quoted(old.title)} has to meet was rewritten: ${quoted(lost)} is gone.`
      const where = old.specFile === null ? ([file, now.line] as const) : ([prefix + old.specFile, null] as const)
      result.violations.push(finding('criteria-rewritten', message, where[0], where[1]))
    }
  }

  for (const task of dropped) {
    const now = successors.get(task)
    const message = `The open task ${quoted(task.title)} was ${now ? 'made optional' : 'removed or reworded'}.`
    if (before.format === 'checklist')
      result.flags.push(
        finding('checklist-rewritten', `${message} Check that its work was not dropped.`, file, task.line),
      )
    else result.violations.push(finding('task-removed', message, file, (now ?? task).line))
  }
  if (result.ticked.length > 1 && result.ticked.some((id) => !assigned.has(id))) {
    const line = plan.tasks.find((task) => task.id === result.ticked[0])?.line
    result.flags.push(
      finding(
        'several-ticked',
        `${result.ticked.length} tasks were ticked at once. Check that each of them was really done.`,
        file,
        line,
      ),
    )
  }
  return result
}

/** By id, and failing that by title, so that renumbering a plan removes nothing. */
function successorsOf(before: Task[], after: Task[]): Map<Task, Task> {
  const successors = new Map<Task, Task>()
  const free = new Set(after)
  const keys = [(task: Task) => `${task.id}\n${task.title}`, (task: Task) => task.title, (task: Task) => task.id]
  for (const keyOf of keys) {
    const waiting = new Map<string, Task[]>()
    for (const task of [...free].reverse()) {
      const namesakes = waiting.get(keyOf(task)) ?? []
      namesakes.push(task)
      waiting.set(keyOf(task), namesakes)
    }
    for (const old of before) {
      const now = successors.has(old) ? undefined : waiting.get(keyOf(old))?.pop()
      if (!now) continue
      successors.set(old, now)
      free.delete(now)
    }
  }
  return successors
}

function lostRequirement(old: Task, now: Task, format: Plan['format']): string | undefined {
  const requirements = (task: Task): string[] => [
    ...(format === 'features' ? [task.title, task.description] : []),
    ...(STEPS_COUNT.has(format) ? task.steps : []),
    ...task.criteria,
  ]
  const kept = new Set(['', ...requirements(now).map(wording)])
  return requirements(old).find((text) => !kept.has(wording(text)))
}

/** Without tick marks, emphasis, spacing and the full stop. */
function wording(text: string): string {
  const bare = text.replace(/\[[ xX]\]|[✓✔✅☑☐`]|\*\*|\uFE0F/g, '').replace(/\s+/g, ' ')
  return bare.trim().replace(/\.$/, '').toLowerCase()
}
