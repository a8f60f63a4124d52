import { z } from 'zod'
import { Usage } from '../model/agent'
import { Draft, DraftBrief, DraftFile, DraftProgress, DraftResult, DraftTarget, Proposal } from '../model/draft'
import { RepoSettings } from '../model/settings'
import { Done, OfRepo, Variables } from './define'

const Placement = OfRepo.extend({ proposal: Proposal, target: DraftTarget })

export const draftingCalls = {
  /** Sets the agent to work on the repository's draft, which the `draft` topic follows. */
  'drafting.start': { input: OfRepo.extend({ brief: DraftBrief }), output: Done },
  /** Returns once no process of the agent is left. The draft stays as it was before. */
  'drafting.cancel': { input: OfRepo, output: Done },
  'drafting.discard': { input: OfRepo, output: Done },
  /** The files that `drafting.write` would create or add to. */
  'drafting.preview': { input: Placement, output: z.array(DraftFile) },
  'drafting.write': { input: Placement, output: z.array(DraftFile) },
}

export const draftingTopics = {
  draft: { input: OfRepo, event: Draft.nullable() },
  /** For the command: one answer from an agent that works as long as this subscription lasts. The result comes last. */
  'drafting.attend': {
    input: OfRepo.extend({
      brief: DraftBrief,
      spent: Usage,
      overrides: RepoSettings.partial(),
      env: Variables,
    }),
    event: z.union([DraftProgress, DraftResult]),
  },
}
