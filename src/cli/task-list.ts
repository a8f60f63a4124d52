import type { Plan, PlanWarning } from '@shared/model/plan'
import { readSavedChoices } from '@main/engine/offline'
import { readProjectPlan, usablePlan } from '@main/engine/repo/plan-reading'
import { dataFolder } from '@main/host/data-folder'
import { nextTask, planWarnings } from '@main/plans'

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
