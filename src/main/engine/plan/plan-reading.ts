import { existsSync } from 'node:fs'
import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import { Task, type Plan, type PlanLocation, type PlanProblem } from '@shared/model/plan'
import { emptyPlan } from '@main/rules/assignment'
import { branchAt } from '@main/adapters/git'
import { defaultPlan, findPlans, locatePlan, readPlan, recordFiles, type Texts } from '@main/adapters/plans'
import { DiskView } from './disk-view'

export type PlanReading = ({ plan: Plan; problem: null } | { plan: null; problem: PlanProblem }) & {
  candidates: PlanLocation[]
  /** The checked-out branch, where there are several plans, and whether it names the one that was read. */
  branch: string | null
  byBranch: boolean
  /** The files that the plan was read from. */
  texts: Texts
}

export type DiskReading = PlanReading & { disk: DiskView }

/** Whether reading the same plan again would give the same. */
export function isCurrent({ disk, candidates, branch }: DiskReading): boolean {
  return (candidates.length < 2 || branch === branchAt(disk.projectDir)) && disk.isCurrent()
}

/** The tasks of the last reading, so that those without an id keep theirs. */
export const KnownTasks = z.object({
  file: z.string().nullable(),
  branch: z.string().nullable().default(null),
  tasks: z.array(Task),
})
export type KnownTasks = z.infer<typeof KnownTasks>

/** Reads the chosen plan of a project folder, or else the one that its branch names, or the likeliest. */
export function readProjectPlan(
  projectDir: string,
  chosen: string | null,
  known?: KnownTasks,
  earlier?: DiskView,
): DiskReading {
  const disk = new DiskView(projectDir, earlier)
  const { files, texts } = recordFiles(disk)
  const all = findPlans(disk)
  const branch = all.length > 1 ? branchAt(projectDir) : null
  const ranked = branch === null ? all : findPlans(disk, branch)
  const usual = defaultPlan(ranked, branch)
  const undecided = usual && 'problem' in usual ? usual.problem : null
  // A plan that was in use stays so when a second appears, and in a worktree, whose branch names none.
  const inUse = undecided ? ranked.find(({ file }) => file === known?.file) : undefined
  const candidates = inUse ? [inUse, ...ranked.filter((other) => other !== inUse)] : ranked
  const location = chosen !== null ? locatePlan(disk, chosen) : undecided ? inUse : candidates[0]
  const byBranch = chosen === null && usual !== null && 'byBranch' in usual && usual.byBranch
  const result =
    location && existsSync(projectDir)
      ? readPlan(files, location, known?.file === location.file ? known.tasks : undefined)
      : { problem: undecided ?? noPlan(projectDir) }
  const found = { candidates, branch, byBranch, texts, disk }
  return 'plan' in result ? { ...found, ...result, problem: null } : { ...found, ...result, plan: null }
}

/** Throws why a run could not work on what was read. */
export function usablePlan({ plan, problem }: PlanReading): Plan {
  if (problem) throw new NightloopError('plan-error', problem.message)
  if (plan.tasks.length === 0 && plan.format !== 'prompt' && !plan.needsInitializer) {
    throw new NightloopError('plan-error', emptyPlan(plan).message)
  }
  return plan
}

/** Required tasks only. */
export function countTasks(plan: Plan | null): { done: number; total: number } {
  const required = plan?.tasks.filter(({ optional }) => !optional) ?? []
  return { done: required.filter(({ done }) => done).length, total: required.length }
}

function noPlan(projectDir: string): PlanProblem {
  const message = existsSync(projectDir)
    ? `${projectDir} has no plan: no .agent/tasks.json, prd.json, feature_list.json, fix_plan.md or PROMPT.md. Write one with nightloop init, or name yours with --plan.`
    : folderGone(projectDir)
  return { kind: 'missing', file: null, line: null, message }
}

export function folderGone(projectDir: string): string {
  return `${projectDir} was moved or deleted. Point Nightloop at its new place, or remove it from the list.`
}
