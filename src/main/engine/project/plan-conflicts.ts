import type { Plan } from '@shared/model/plan'
import type { Resolver } from '@main/adapters/git'
import type { Texts } from '@main/adapters/plans'
import type { Checkout } from '../checkout/checkout'
import { planFilesOf } from '../checkout/git-queries'
import { isLarge, runJob } from '../plan/plan-worker'
import { planTextsAt } from './worktree-plan'

/** Settles conflicts in the plan's files by task and field. Where both changed one field, `theirs` wins. */
export function planResolver(
  checkout: Checkout,
  plan: Plan,
  commits: { base: string; ours: string; theirs: string },
): Resolver {
  const { prefix } = checkout.location
  const isPlanFile = planFilesOf(checkout, [plan])
  return async (conflicts) => {
    const inPlan = conflicts.filter(isPlanFile).map((path) => path.slice(prefix.length))
    if (inPlan.length === 0) return new Map()
    const at = (commit: string): Promise<Texts> => planTextsAt(checkout, commit, plan)
    const [base, ours, theirs] = await Promise.all([at(commits.base), at(commits.ours), at(commits.theirs)])
    const texts = await runJob('merge', { plan, base, ours, theirs }, isLarge(plan))
    // A file that is not text, such as a screenshot, stays in conflict.
    const settled = [...inPlan.filter((file) => file in ours || file in theirs), ...Object.keys(texts)]
    return new Map(
      settled.map((file) => [
        prefix + file,
        file in texts ? (texts[file] ?? null) : (ours[file] ?? theirs[file] ?? null),
      ]),
    )
  }
}
