import { z } from 'zod'
import { DraftProgress, DraftResult } from '../model/draft'
import { TaskLink } from '../model/plan'
import { RepoSettings } from '../model/settings'
import { OfRepo } from './define'

export const ProposedLink = TaskLink.extend({ why: z.string() })
export type ProposedLink = z.infer<typeof ProposedLink>

/** What to tell the user before a run in lanes. */
export const LaneAdvice = z.object({
  /** Why the plan has one lane. */
  oneLane: z.string().nullable(),
  /** Set until the first run in lanes of a plan that states no order. */
  noOrder: z.object({ message: z.string(), canPropose: z.boolean() }).nullable(),
})
export type LaneAdvice = z.infer<typeof LaneAdvice>

export const laneCalls = {
  'lanes.advice': { input: OfRepo, output: LaneAdvice },
}

export const laneTopics = {
  /** An agent proposes dependencies for as long as this subscription lasts. The result comes last, and nothing is written. */
  'lanes.proposeOrder': {
    input: OfRepo.extend({ overrides: RepoSettings.partial() }),
    event: z.union([DraftProgress, DraftResult.extend({ reply: z.array(ProposedLink).nullable() })]),
  },
}
