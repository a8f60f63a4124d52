import type { Plan, PlanWarning } from '@shared/model/plan'
import { readProjectPlan, readSavedChoices, usablePlan } from '@main/engine'
import { dataFolder } from '@main/api/host/data-folder'
import { nextTask, planWarnings } from '@main/adapters/plans'

export interface TaskList {
  plan: Plan
  next: string | null
  /** Held or parked. */
  skipped: Set<string>
  warnings: PlanWarning[]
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
