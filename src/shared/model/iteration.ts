import { z } from 'zod'
import { AgentChoice, Usage } from './agent'
import { Proof, TestCounts } from './test-results'

export const Verdict = z.enum(['verified', 'unverified', 'rejected', 'blocked', 'failed', 'interrupted', 'no-progress'])
export type Verdict = z.infer<typeof Verdict>

/** A violation or a flag. `file` is relative to the top of the repository. */
export const Finding = z.object({
  kind: z.string(),
  message: z.string(),
  file: z.string().nullable(),
  line: z.number().nullable(),
})
export type Finding = z.infer<typeof Finding>

export const CheckResult = z.object({
  command: z.string(),
  status: z.enum(['passed', 'failed', 'timed-out']),
  durationMs: z.number(),
  /** The end of the output, without colour codes. */
  output: z.string(),
  /** Absent where no runner reported any test. `list` is the key of the stored names and statuses. */
  tests: TestCounts.extend({ list: z.string().regex(/^[\da-f]+$/) }).optional(),
})
export type CheckResult = z.infer<typeof CheckResult>

/** A larger file that is new or changed stays out of snapshots, and so out of rollbacks and Nightloop's commits. */
export const MAX_SNAPSHOT_FILE_BYTES = 50 * 1024 * 1024

/** A file or folder whose content a snapshot does not hold. */
export const LeftOut = z.object({
  path: z.string(),
  why: z.enum(['large', 'refused', 'cache', 'repository']),
  /** Changes when the content does. */
  stamp: z.string(),
  /** Git's reason for refusing a file. */
  detail: z.string().optional(),
})
export type LeftOut = z.infer<typeof LeftOut>

/** A checkout at one moment. */
export const Snapshot = z.object({
  /** Null in a repository with no commits. */
  head: z.string().nullable(),
  /** Null when HEAD is detached. */
  branch: z.string().nullable(),
  /** The work tree: tracked and untracked files, and plan files even when ignored. */
  tree: z.string(),
  /** The tree of what was staged; null while the index holds a conflict. */
  index: z.string().nullable(),
  /** A commit of `tree` that keeps all of the above reachable: `head` itself when nothing is uncommitted. */
  commit: z.string(),
  leftOut: z.array(LeftOut).optional(),
})
export type Snapshot = z.infer<typeof Snapshot>

export function isClean({ head, commit }: Snapshot): boolean {
  return commit === head
}

export const Review = z.object({ decision: z.enum(['accepted', 'rejected']), note: z.string(), at: z.string() })
export type Review = z.infer<typeof Review>

/** A row of history. Times are ISO strings. */
export const IterationRow = z.object({
  repoId: z.string(),
  runId: z.number(),
  /** Numbered per repository; its worktrees share the numbers. */
  iteration: z.number(),
  /** The task credited, or else the task in hand. */
  taskId: z.string().nullable(),
  /** The task's title, or what the iteration was for when it had no task. */
  title: z.string(),
  attempt: z.number(),
  /** The lane that it ran in, from 1. Null in a run of one task at a time. */
  lane: z.number().nullable().default(null),
  ...AgentChoice.shape,
  /** Null while it runs. */
  verdict: Verdict.nullable(),
  /** For the verdict `blocked`: which of the two the agent said. */
  asks: z.enum(['blocked', 'decide']).nullish(),
  /** Why, in one plain sentence. */
  reason: z.string(),
  /** The tasks that this iteration finished. */
  credited: z.array(z.string()),
  /** Oldest first. */
  commits: z.array(z.string()),
  flags: z.array(Finding),
  violations: z.array(Finding).default([]),
  /** The checks' tests after the iteration; null where no runner reported any. */
  tests: TestCounts.nullable().default(null),
  linesAdded: z.number(),
  linesRemoved: z.number(),
  ...Usage.shape,
  startedAt: z.string(),
  endedAt: z.string().nullable(),
  /** The ref that holds this work, once it has been taken off the branch. */
  asideRef: z.string().nullable(),
  review: Review.nullable(),
})
export type IterationRow = z.infer<typeof IterationRow>

export const IterationEvidence = z.object({
  /** The plan that its task belongs to, and what it was for. Format 1 did not record these. */
  plan: z.object({ file: z.string(), branch: z.string().nullable() }).optional(),
  purpose: z.enum(['task', 'initialize', 'prompt', 'steering', 'repair']).optional(),
  /** Commits that the user made on the branch meanwhile. They lie between `base` and `after`, and are no part of its work. */
  userCommits: z.array(z.string()).optional(),
  criteria: z.array(z.string()),
  checks: z.array(CheckResult),
  proof: Proof.optional(),
  /** The commands that already failed at the last accepted state, and got no worse. */
  failedBefore: z.array(z.string()),
  /** The end of the agent's final message. */
  lastWords: z.string(),
  /** Its message has the tag that ticks its task. Only an issue is ticked that way. */
  declaredDone: z.boolean().optional(),
  /** The last accepted state that the work was compared with. */
  base: Snapshot,
  before: Snapshot,
  after: Snapshot.nullable(),
})
export type IterationEvidence = z.infer<typeof IterationEvidence>

export const Iteration = IterationRow.extend(IterationEvidence.shape)
export type Iteration = z.infer<typeof Iteration>
