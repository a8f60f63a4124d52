import type { CheckResult } from '@shared/model/iteration'
import type { Plan, Task } from '@shared/model/plan'
import type { TaskRecord } from '@shared/model/status'
import type { Ending } from './state'
import { failingChecks } from './verdict'

/** What an iteration is for. */
export type Assignment =
  { kind: 'task'; task: Task } | { kind: 'initialize' | 'prompt' | 'steering' | 'repair'; task: null }

export interface Situation {
  plan: Plan
  /** The task to pick, if any can be. */
  next: Task | null
  records: ReadonlyMap<string, TaskRecord>
  /** The tasks that another checkout has, each with the words that say so. */
  elsewhere: ReadonlyMap<string, string>
  steered: boolean
  /** Why steering and repairs are not to be tried again. */
  parkedWithoutTask: string | null
  /** At the last accepted state. */
  checks: CheckResult[]
  /** The agent of a prompt-only plan has said that it is finished. */
  declaredComplete: boolean
}

const TITLES = {
  initialize: 'Build the feature list',
  prompt: 'Work on the prompt',
  steering: 'Follow the steering',
  repair: 'Repair the failing checks',
}

export function titleOf(assignment: Assignment): string {
  return assignment.kind === 'task' ? assignment.task.title : TITLES[assignment.kind]
}

/** The next piece of work, or why there is none. */
export function assign(situation: Situation): Assignment | Ending {
  const { plan, next } = situation
  if (next) return { kind: 'task', task: next }
  if (plan.needsInitializer) return { kind: 'initialize', task: null }
  if (plan.format === 'prompt' && !situation.declaredComplete) return { kind: 'prompt', task: null }
  if (plan.format !== 'prompt' && plan.tasks.length === 0) return emptyPlan(plan)
  const unlessParked = (kind: 'steering' | 'repair'): Assignment | Ending =>
    situation.parkedWithoutTask === null
      ? { kind, task: null }
      : { outcome: 'blocked', message: `${TITLES[kind]}: ${situation.parkedWithoutTask}` }
  if (situation.steered) return unlessParked('steering')
  const open = plan.tasks.filter((task) => !task.done && !task.optional)
  if (open.length > 0) return stuck(open, situation)
  if (failingChecks(situation.checks).length > 0) return unlessParked('repair')
  return { outcome: 'complete', message: describeCompletion(situation) }
}

export function emptyPlan(plan: Plan): Ending {
  if (plan.format === 'issues') return { outcome: 'complete', message: `There are no open ${plan.file} to work on.` }
  return { outcome: 'plan-error', message: `${plan.file} has no tasks. Add some on the board, or in the file.` }
}

export function countUnverified({ plan, records }: Pick<Situation, 'plan' | 'records'>): number {
  return plan.tasks.filter((task) => task.done && !task.optional && !records.get(task.id)?.verified).length
}

function describeCompletion(situation: Situation): string {
  const checked = situation.checks.length > 0
  if (situation.plan.format === 'prompt') {
    return checked
      ? 'The agent says it is finished, and every check passes.'
      : 'The agent says it is finished. No checks are set, so that is unverified.'
  }
  const total = situation.plan.tasks.filter((task) => !task.optional).length
  const done = total === 1 ? 'The one task is done' : `All ${total} tasks are done`
  return `${done}, ${countUnverified(situation)} unverified. ${checked ? 'Every check passes.' : 'No checks are set.'}`
}

function stuck(open: Task[], { plan, records, elsewhere }: Situation): Ending {
  const waiting = open.flatMap((task) => {
    const record = records.get(task.id)
    const why = record?.parked ?? (record?.held ? 'held by you' : elsewhere.get(task.id))
    return why ? [{ task, why }] : []
  })
  const [first] = waiting
  if (!first) {
    const names = open.slice(0, 5).map((task) => `${task.id} (line ${task.line})`)
    return {
      outcome: 'plan-error',
      message: `No open task in ${plan.file} can start: ${names.join(', ')} wait on each other or on a task that will never run. Fix their dependencies.`,
    }
  }
  const others = waiting.length > 1 ? ` (and ${waiting.length - 1} more)` : ''
  return { outcome: 'blocked', message: `${first.task.id}${others}: ${first.why}` }
}
