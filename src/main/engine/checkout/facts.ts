import { z } from 'zod'
import { AgentId, Usage } from '@shared/model/agent'
import { Finding } from '@shared/model/iteration'

/** What has been learnt about one checkout. None of it says whose work is where: that is its state. */
export const CheckoutFacts = z.object({
  detectedChecks: z.array(z.string()),
  /** Files that the checks made and git does not ignore. They are neither the user's nor work. */
  madeByChecks: z.array(z.string()),
  /** Files that the checks have written although no agent had: reports, most likely. */
  reportsOfChecks: z.array(z.string()),
  /** Tracked files whose uncommitted change is the checks', such as a formatter's. */
  changedByChecks: z.array(z.string()),
  /** The large files that the user has been told of. */
  largeFiles: z.array(z.string()),
  hazards: z.record(z.string(), z.object({ digest: z.string(), finding: Finding })).nullable(),
  conversation: z.object({ id: z.string(), usage: Usage, agent: AgentId, startedAt: z.number() }).nullable(),
  /** Tells its repository from another, should its folder move before it has any history. */
  headWhenAdded: z.string().nullable(),
  /** A worktree that still has to be filled and set up. */
  needsSetUp: z.boolean(),
  /** When the last schedule window that started a run opened. */
  lastWindowAt: z.number(),
  lastWindowClosesAt: z.number(),
  /** "No sandbox" was picked in the app, and the user has not yet agreed to a run like that. */
  noSandboxUnconfirmed: z.boolean(),
})
export type CheckoutFacts = z.infer<typeof CheckoutFacts>

export const NO_FACTS: CheckoutFacts = {
  detectedChecks: [],
  madeByChecks: [],
  reportsOfChecks: [],
  changedByChecks: [],
  largeFiles: [],
  hazards: null,
  conversation: null,
  headWhenAdded: null,
  needsSetUp: false,
  lastWindowAt: 0,
  lastWindowClosesAt: 0,
  noSandboxUnconfirmed: false,
}
