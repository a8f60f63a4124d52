import type { Plan, PlanLocation, Task } from '@shared/model/plan'
import { MADE_ID } from '@shared/task-names'
import { OpenPlan } from '../editing/open-plan'
import { overlayFiles, type PlanFiles } from '../files'
import { loadPlan } from '../read-plan'
import { idAfter, wordsOf } from '../task-ids'

export interface Side {
  files: PlanFiles
  plan: Plan
}

const titleOf = (task: Task): string => wordsOf(task.title)

/**
 * Reads our side with the ids that the others use. A task that only they have, or that they deleted, is matched by
 * its exact words alone: a likeness would take one of our new tasks for it.
 */
export function readOurs(files: PlanFiles, location: PlanLocation, base: Task[], theirs: Task[]): Plan {
  const plan = loadPlan(files, location)
  if (!plan.tasks.some((task) => MADE_ID.test(task.id))) return plan
  const titles = new Set(plan.tasks.map(titleOf))
  const theirIds = new Set(theirs.map((task) => task.id))
  const previous = new Map<string, Task>()
  for (const task of base) if (theirIds.has(task.id) || titles.has(titleOf(task))) previous.set(task.id, task)
  for (const task of theirs) {
    const was = previous.get(task.id)
    if (titles.has(titleOf(task)) && !(was && titles.has(titleOf(was)))) previous.set(task.id, task)
  }
  return loadPlan(files, location, [...previous.values()])
}

/** Where both sides gave a new id to different tasks, theirs gets another. Ours may already be in use elsewhere. */
export function withoutClashingIds(base: Task[], ours: Task[], theirs: Side): Side {
  const old = new Set(base.map((task) => task.id))
  const isNew = (task: Task): boolean => !old.has(task.id) && !MADE_ID.test(task.id)
  const [ourNew, theirNew] = [ours.filter(isNew), theirs.plan.tasks.filter(isNew)]
  const ourTitles = new Map(ourNew.map((task) => [task.id, titleOf(task)]))
  const same = new Set(theirNew.filter((task) => ourTitles.get(task.id) === titleOf(task)).map((task) => task.id))
  const taken = new Set([...base, ...ours, ...theirs.plan.tasks].map((task) => task.id))
  const theirIds = new Set(theirNew.map((task) => task.id))
  const renamed = new Map<string, string>()
  for (const task of theirNew.filter(({ id }) => ourTitles.has(id) && !same.has(id))) {
    // An earlier merge may have brought it over already.
    const twin = ourNew.find((own) => titleOf(own) === titleOf(task) && !theirIds.has(own.id))
    const id = twin?.id ?? idAfter(task.id, taken)
    renamed.set(task.id, id)
    taken.add(id)
    theirIds.add(id)
  }
  if (renamed.size === 0) return theirs

  const open = new OpenPlan(theirs.files, theirs.plan)
  for (const task of open.plan.fields.includes('dependsOn') ? open.plan.tasks : []) {
    open.update(task.id, { dependsOn: task.dependsOn.map((id) => renamed.get(id) ?? id) })
  }
  for (const [id, next] of renamed) open.editor.setId(id, next)
  const { texts, tasks } = open.finish()
  const files = overlayFiles(theirs.files, texts)
  return { files, plan: loadPlan(files, theirs.plan, tasks) }
}
