import type { IgnoredIssue } from '@shared/model/issues'
import type { Plan, PlanWarning } from '@shared/model/plan'
import { readProjectPlan, readSavedChoices, readSavedIssues, runnableIssues, usablePlan } from '@main/engine'
import { dataFolder } from '@main/api/host/data-folder'
import { nextTask, planWarnings } from '@main/adapters/plans'
import { cleanEnvironment } from '@main/adapters/process/environment'

export interface TaskList {
  plan: Plan
  next: string | null
  /** Held or parked. */
  skipped: Set<string>
  warnings: PlanWarning[]
  ignored?: IgnoredIssue[]
}

/** As `readTaskList`, from the forge. Null where no label is given or saved. */
export async function readIssueList(dir: string, label?: string): Promise<TaskList | null> {
  const { settings, memory, skipped } = readSavedIssues(dataFolder(), dir, label)
  const found = settings.issues !== null && (await runnableIssues(dir, settings, cleanEnvironment(process.env), memory))
  if (!found) return null
  const { plan, listing } = found
  const next = nextTask(plan.tasks, skipped)?.id ?? null
  return { plan, next, skipped, warnings: planWarnings(plan), ignored: listing.ignored }
}

/** Reads the plan as a run would, with no engine and without writing anything. */
export function readTaskList(dir: string, planFile?: string): TaskList {
  const saved = readSavedChoices(dataFolder(), dir)
  const plan = usablePlan(readProjectPlan(dir, planFile ?? saved.plan, saved.known))
  return {
    plan,
    next: nextTask(plan.tasks, saved.skipped)?.id ?? null,
    skipped: saved.skipped,
    warnings: planWarnings(plan),
  }
}
