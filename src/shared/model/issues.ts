import { z } from 'zod'

export const PullRequestStatus = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  state: z.enum(['draft', 'open', 'merged', 'closed']),
  /** Of its latest commit. Null where the forge reports none. */
  ci: z.enum(['passed', 'failed', 'pending']).nullable(),
})
export type PullRequestStatus = z.infer<typeof PullRequestStatus>

/** A labelled issue that is no task, and why. */
export const IgnoredIssue = z.object({ id: z.string(), url: z.string(), why: z.string() })
export type IgnoredIssue = z.infer<typeof IgnoredIssue>

/** What Nightloop last saw on a repository's forge. */
export const ForgeStatus = z.object({
  /** Null while the tasks are not issues. */
  label: z.string().nullable(),
  readAt: z.string().nullable(),
  /** Why the latest reading failed. */
  problem: z.string().nullable(),
  ignored: z.array(IgnoredIssue),
  /** Newest first. `waiting` is what the loop has yet to do for it. */
  pullRequests: z.array(PullRequestStatus.extend({ taskId: z.string(), waiting: z.string().nullable() })),
})
export type ForgeStatus = z.infer<typeof ForgeStatus>
