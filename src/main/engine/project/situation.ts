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
  const elsewhere = takenElsewhere(checkout, plan)
  const skipped = new Set([...tasks.skipped(plan), ...elsewhere.keys()])
  // Half-done work is finished before anything else is begun on top of it.
  const work = unacceptedWorkOf(checkout.state.value)
  const resumed = work && readyTasks(plan.tasks, skipped).find(({ id }) => id === work.taskId)
  return {
    plan,
    next: resumed ?? nextTask(plan.tasks, skipped),
    records: tasks.of(plan, checkout),
    elsewhere,
    steered: steering.notesFor(checkout).length > 0,
    parkedWithoutTask: tasks.get(plan, null).parked,
    checks: checkout.state.value.accepted?.checks ?? [],
    declaredComplete,
  }
}

/** The tasks that an iteration for this one is to finish as well: the rest of its section, or a parent that it completes. */
export function alsoAssigned(checkout: Checkout, settings: RepoSettings, plan: Plan, taskId: string | null): Task[] {
  const task = plan.tasks.find(({ id }) => id === taskId)
  if (!task || (!settings.bySection && task.parent === null)) return []
  const skip = new Set([...checkout.project.tasks.skipped(plan), ...takenElsewhere(checkout, plan).keys()])
  return tasksOfIteration(plan.tasks, task, { wholeSection: settings.bySection, skip }).slice(1)
}

/**
 * The tasks that a repository and its worktrees must leave to each other, each with the reason.
 * Two worktrees do not: the user made them in order to try things side by side.
 */
function takenElsewhere(checkout: Checkout, plan: Plan): Map<string, string> {
  const { project, parent } = checkout
  const taken = new Map<string, string>()
  for (const other of parent ? [parent] : project.worktrees) {
    const theirs = other.plan.shown
    if (!theirs || planKey(theirs) !== planKey(plan)) continue
    const where = parent ? other.path : `the worktree ${other.name}`
    for (const { id, done } of theirs.tasks) {
      const unmerged = done && project.tasks.get(plan, id).unmergedIn?.includes(other.id)
      if (unmerged) taken.set(id, `done in ${where}, which has not been merged. Merge it or remove it.`)
    }
    const inHand = other.run?.status().run.current?.taskId
    if (inHand) taken.set(inHand, `being worked on in ${where}.`)
  }
  return taken
}
