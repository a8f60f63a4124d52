import { z } from 'zod'
import { Usage } from './agent'
import { StartingFormat } from './plan'
import { Outcome } from './run'

export const MAX_IDEA_CHARS = 200_000
export const MAX_DRAFT_TASKS = 200

export const DraftTask = z.object({
  /** Names the task within the draft. The plan gives it an id of its own. */
  key: z.string(),
  title: z.string(),
  description: z.string(),
  criteria: z.array(z.string()),
  /** The keys of earlier tasks. */
  dependsOn: z.array(z.string()),
})
export type DraftTask = z.infer<typeof DraftTask>

/** A PRD and its tasks, not yet written anywhere. */
export const Proposal = z.object({
  title: z.string(),
  summary: z.string(),
  prd: z.string(),
  tasks: z.array(DraftTask).max(MAX_DRAFT_TASKS),
})
export type Proposal = z.infer<typeof Proposal>

export const DraftQuestion = z.object({ question: z.string(), options: z.array(z.string()) })
export type DraftQuestion = z.infer<typeof DraftQuestion>

export const DraftReply = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('questions'), questions: z.array(DraftQuestion) }),
  /** The assumptions are in the PRD too. */
  z.object({ kind: z.literal('proposal'), proposal: Proposal, assumptions: z.array(z.string()) }),
])
export type DraftReply = z.infer<typeof DraftReply>

/** All that the agent is told. It starts afresh each time, as in a loop. */
export const DraftBrief = z.object({
  idea: z
    .string()
    .trim()
    .min(1, 'describe what to build')
    .max(MAX_IDEA_CHARS, 'that is more than 200,000 characters. Plan one part at a time.'),
  mayAsk: z.boolean(),
  /** An empty answer leaves the choice to the agent. */
  answers: z.array(z.object({ question: z.string(), answer: z.string() })),
  revision: z.object({ proposal: Proposal, wish: z.string() }).nullable(),
})
export type DraftBrief = z.infer<typeof DraftBrief>

/** `answer` is what the agent said, where that could not be used. */
export const DraftProblem = z.object({ outcome: Outcome, message: z.string(), answer: z.string().nullable() })
export type DraftProblem = z.infer<typeof DraftProblem>

/** `usage` is that of the whole draft so far. `steps` are the agent's latest, oldest first. */
export const DraftProgress = z.object({
  usage: Usage,
  steps: z.array(z.object({ tool: z.string(), text: z.string() })),
})
export type DraftProgress = z.infer<typeof DraftProgress>

/** It has a reply or a problem. */
export const DraftResult = z.object({ usage: Usage, reply: DraftReply.nullable(), problem: DraftProblem.nullable() })
export type DraftResult = z.infer<typeof DraftResult>

/** A repository's draft in the app. A reply stays until a later one replaces it. */
export const Draft = DraftResult.extend({
  brief: DraftBrief,
  /** Changes with each reply. */
  replyId: z.string(),
  working: z.object({ startedAt: z.string(), steps: DraftProgress.shape.steps }).nullable(),
})
export type Draft = z.infer<typeof Draft>

export const DraftFormat = StartingFormat.exclude(['prompt'])
export type DraftFormat = z.infer<typeof DraftFormat>

/** The format of a new plan, or the plan that the repository has. */
export const DraftTarget = z.enum([...DraftFormat.options, 'existing'])
export type DraftTarget = z.infer<typeof DraftTarget>

export const DraftFile = z.object({ file: z.string(), isNew: z.boolean() })
export type DraftFile = z.infer<typeof DraftFile>
