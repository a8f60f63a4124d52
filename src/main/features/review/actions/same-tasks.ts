import { isDeepStrictEqual } from 'node:util'
import type { Iteration } from '@shared/model/iteration'
import type { Plan, Task } from '@shared/model/plan'
import { filesOf, planTextsAt, type Checkout } from '@main/engine'
import { readPlan } from '@main/adapters/plans'

/** The plan in the same file, as a snapshot holds it. Null where it has none that can be read. */
export async function planAt(checkout: Checkout, tree: string, plan: Plan): Promise<Plan | null> {
  if (!(await checkout.reader.hasObject(tree))) return null
  const result = readPlan(filesOf(await planTextsAt(checkout, tree, plan)), plan, plan.tasks)
  return 'plan' in result ? result.plan : null
}

/** Those of today's tasks that the ids stood for in an iteration. The next feature's plan uses the same ids for other tasks. */
export async function tasksToday(
  checkout: Checkout,
  today: Plan,
  iteration: Iteration,
  ids: string[],
): Promise<Task[]> {
  const candidates = today.tasks.filter(({ id }) => ids.includes(id))
  if (candidates.length === 0 || (iteration.plan && iteration.plan.file !== today.file)) return []
  const earlier = await planAt(checkout, iteration.before.tree, today)
  const sameBranch = (iteration.plan ?? earlier ?? today).branch === today.branch
  const titles = new Map(today.tasks.map(({ id, title }) => [id, title]))
  // A task was reworded, and not replaced, if the plan around it is still the same.
  const samePlan = sameBranch && (earlier?.tasks.some(({ id, title }) => titles.get(id) === title) ?? false)
  return candidates.filter((task) => {
    const then = earlier?.tasks.find(({ id }) => id === task.id) ?? (task.id === iteration.taskId ? iteration : null)
    if (!then || samePlan) return sameBranch
    const [sameTitle, sameCriteria] = [then.title === task.title, isDeepStrictEqual(then.criteria, task.criteria)]
    return sameBranch ? sameTitle || (sameCriteria && task.criteria.length > 0) : sameTitle && sameCriteria
  })
}

/** The titles of the tasks that `earlier` had and today's plan lacks. An agent's commit can hold tasks that the user added. */
export async function tasksGoneFrom(checkout: Checkout, earlier: Plan | null): Promise<string[]> {
  const titles = new Set((await checkout.plan.refresh()).plan?.tasks.map(({ title }) => title))
  return earlier?.tasks.flatMap(({ title }) => (titles.has(title) ? [] : title)) ?? []
}
