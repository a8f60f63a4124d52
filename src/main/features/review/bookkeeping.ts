import type { Plan } from '@shared/model/plan'
import type { Engine } from '@main/engine'
import { isBookkeeping, planPaths } from '@main/adapters/plans'
import { isUnder } from '@main/adapters/process/paths'
import { repoOf } from './lookup'

type PathTest = (path: string) => boolean

/** Tells, for a path from the top of the repository, whether it only records work. */
export function bookkeepingOf(engine: Engine, repoId: string): PathTest {
  return testWithPlan(engine, repoId, (plan) => (file) => isBookkeeping(plan, file))
}

/** Bookkeeping and the plan's documents. The user edits these while agents run, so no revert touches them. */
export function planFilesOf(engine: Engine, repoId: string): PathTest {
  return testWithPlan(engine, repoId, (plan) => {
    const roots = planPaths(plan)
    return (file) => isBookkeeping(plan, file) || isUnder(file, roots)
  })
}

function testWithPlan(engine: Engine, repoId: string, testFor: (plan: Plan) => PathTest): PathTest {
  const { location, parentId } = repoOf(engine, repoId)
  const listed = [repoId, parentId].find((id) => id !== null && engine.checkouts.has(id))
  const plan = listed ? engine.checkouts.get(listed).plan.shown : null
  if (!plan) return () => false
  const test = testFor(plan)
  return (path) => path.startsWith(location.prefix) && test(path.slice(location.prefix.length))
}
