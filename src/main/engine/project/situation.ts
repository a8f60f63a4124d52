import type { Plan, Task } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import { nextTask, readyTasks, tasksOfIteration } from '@main/adapters/plans'
import type { Situation } from '@main/rules/assignment'
import { unacceptedWorkOf } from '@main/rules/checkout-state'
import type { Checkout } from '../checkout/checkout'
import { planKey } from './task-records'

/** All that decides what a checkout works on next. */
export function situationOf(checkout: Checkout, plan: Plan, declaredComplete = false): Situation {
  const { tasks, steering } = checkout.project
  const skipped = skippedIn(checkout, plan)
  // Half-done work is finished before anything else is begun on top of it.
  const work = unacceptedWorkOf(checkout.state.value)
  const [given] = checkout.lane?.taskIds ?? []
  const wanted = given ?? work?.taskId
  const resumed = wanted ? readyTasks(plan.tasks, skipped).find(({ id }) => id === wanted) : null
  return {
    plan,
    next: resumed ?? (given === undefined ? nextTask(plan.tasks, skipped) : null),
    records: tasks.of(plan, checkout.home),
    elsewhere: takenElsewhere(checkout, plan),
    steered: steering.notesFor(checkout).length > 0,
    parkedWithoutTask: tasks.get(plan, null).parked,
    checks: checkout.state.value.accepted?.checks ?? [],
    declaredComplete,
  }
}

/** The tasks that this checkout may not pick. */
export function skippedIn(checkout: Checkout, plan: Plan): Set<string> {
  return new Set([...checkout.project.tasks.skipped(plan), ...takenElsewhere(checkout, plan).keys()])
}

/** The tasks that an iteration for this one is to finish as well: the rest of its section, or a parent that it completes. */
export function alsoAssigned(checkout: Checkout, settings: RepoSettings, plan: Plan, taskId: string | null): Task[] {
  const given = checkout.lane?.taskIds.slice(1)
  if (checkout.lane?.taskIds.length) return plan.tasks.filter(({ id }) => given?.includes(id))
  const task = plan.tasks.find(({ id }) => id === taskId)
  if (!task || (!settings.bySection && task.parent === null)) return []
  const skip = skippedIn(checkout, plan)
  return tasksOfIteration(plan.tasks, task, { wholeSection: settings.bySection, skip }).slice(1)
}

/**
 * The tasks that a repository and its worktrees must leave to each other, each with the reason.
 * Two worktrees do not: the user made them in order to try things side by side.
 */
function takenElsewhere(checkout: Checkout, plan: Plan): Map<string, string> {
  const { project, parent } = checkout.home
  const taken = new Map<string, string>()
  for (const other of parent ? [parent] : project.worktrees) {
    const theirs = other.plan.shown
    if (!theirs || planKey(theirs) !== planKey(plan)) continue
    const where = parent ? other.path : `the worktree ${other.name}`
    for (const { id, done } of theirs.tasks) {
      const unmerged = done && project.tasks.get(plan, id).unmergedIn?.includes(other.id)
      if (unmerged) taken.set(id, `done in ${where}, which has not been merged. Merge it or remove it.`)
    }
    const run = other.run?.status().run
    for (const { current } of run ? [run, ...run.lanes] : [])
      if (current?.taskId) taken.set(current.taskId, `being worked on in ${where}.`)
  }
  return taken
}
