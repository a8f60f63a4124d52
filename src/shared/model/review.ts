import { z } from 'zod'
import { AgentChoice, Usage } from './agent'
import { Commit } from './diff'
import { Iteration, IterationRow, Verdict } from './iteration'
import { RunEnding, WaitReason } from './run'

export const HistoryFilters = z.object({
  verdicts: z.array(Verdict).optional(),
  taskId: z.string().max(1000).optional(),
  agent: AgentChoice.shape.agent.optional(),
  runId: z.number().int().optional(),
  flagged: z.boolean().optional(),
  unreviewed: z.boolean().optional(),
  /** Found anywhere in the task's id, the title or the reason, in any case. */
  text: z.string().max(500).optional(),
})
export type HistoryFilters = z.infer<typeof HistoryFilters>

export const IterationDetail = Iteration.extend({
  prompt: z.string().nullable(),
  /** Those of `commits` that git still has. `onBranch` is false after a rollback or a rebase. */
  commitDetails: z.array(Commit.extend({ onBranch: z.boolean() })),
  /** Paths for `history.screenshot`. */
  screenshots: z.array(z.string()),
  /** The other iterations on this task, earlier and later, oldest first. */
  attempts: z.array(IterationRow),
  /** The neighbours in the history of the repository and its worktrees. */
  previous: z.number().nullable(),
  next: z.number().nullable(),
  /** What can no longer be shown, a sentence each. */
  missing: z.array(z.string()),
})
export type IterationDetail = z.infer<typeof IterationDetail>

export const ReviewItem = IterationRow.extend({
  repoName: z.string(),
  risk: z.enum(['high', 'medium', 'low']),
  /** Why it stands where it does, weightiest first. */
  why: z.array(z.string()),
})
export type ReviewItem = z.infer<typeof ReviewItem>

/** Counts are of iterations that have not been reviewed. */
export const RepoReport = z.object({
  repoId: z.string(),
  name: z.string(),
  path: z.string(),
  verified: z.number(),
  unverified: z.number(),
  rejected: z.number(),
  /** Rejected in review tonight, or since the oldest unreviewed iteration. In none of the other counts. */
  rejectedByUser: z.number().optional(),
  /** Blocked, failed, interrupted or without progress. */
  other: z.number(),
  questions: z.array(z.string()),
  /** Of the work that was kept. */
  commits: z.number(),
  linesAdded: z.number(),
  linesRemoved: z.number(),
  ...Usage.shape,
  workedMs: z.number(),
  /** Why the latest run stopped; null while it goes on. */
  ending: RunEnding.extend({ at: z.string() }).nullable(),
  /** Longest first. `stopped` is the time between runs, and since the last one if it ended with work left. */
  idle: z.array(z.object({ reason: z.enum([...WaitReason.options, 'stopped']), ms: z.number() })),
})
export type RepoReport = z.infer<typeof RepoReport>

export function countUnreviewed({ verified, unverified, rejected, other }: RepoReport): number {
  return verified + unverified + rejected + other
}

export function hasNews(repo: RepoReport): boolean {
  return countUnreviewed(repo) > 0 || repo.questions.length > 0
}

export const Report = z.object({
  /** When the oldest unreviewed iteration began. */
  since: z.string().nullable(),
  repos: z.array(RepoReport),
  /** Riskiest first. Only the newest are listed when there are very many. */
  items: z.array(ReviewItem),
  omitted: z.number(),
  ...Usage.shape,
  /** Where the user left off. */
  place: z.object({ repoId: z.string(), iteration: z.number() }).nullable(),
})
export type Report = z.infer<typeof Report>

export const LineComment = z.object({
  file: z.string().min(1).max(4096),
  line: z.number().int().min(1),
  /** `old` for a removed line. */
  side: z.enum(['old', 'new']),
  text: z.string().trim().min(1, 'write some text').max(10_000),
})
export type LineComment = z.infer<typeof LineComment>

export const RejectImpact = z.object({
  /** The iterations whose work would be reverted: this one, and earlier attempts that it built on. */
  iterations: z.array(z.number()),
  files: z.array(z.string()),
  /** The branch that gets the revert. Null for a detached HEAD, and absent where the work is on no branch. */
  branch: z.string().nullable().optional(),
  reopens: z.array(z.string()),
  /** Later commits that touch the same files, oldest first. `iteration` is null for the user's own. */
  later: z.array(Commit.extend({ iteration: z.number().nullable(), files: z.array(z.string()) })),
})
export type RejectImpact = z.infer<typeof RejectImpact>

/** What a rewind left behind, and can be gone back to. */
export const Rewind = z.object({ id: z.string(), at: z.string(), description: z.string() })
export type Rewind = z.infer<typeof Rewind>

const spend = { workedMs: z.number(), ...Usage.shape }

export const Trends = z.object({
  /** The latest, oldest first. */
  iterations: z.array(
    IterationRow.pick({ repoId: true, iteration: true, taskId: true, verdict: true, startedAt: true }).extend(spend),
  ),
  tasks: z.array(
    IterationRow.pick({ repoId: true, title: true }).extend({
      taskId: z.string(),
      iterations: z.number(),
      done: z.boolean(),
      ...spend,
    }),
  ),
  /** `passed` of the `firstAttempts` were verified and not rejected in review. */
  agents: z.array(AgentChoice.extend({ firstAttempts: z.number(), passed: z.number() })),
  /** Repositories whose recent iterations take clearly longer than those before, as medians. */
  slowing: z.array(z.object({ repoId: z.string(), earlierMs: z.number(), recentMs: z.number() })),
})
export type Trends = z.infer<typeof Trends>

export const DiskUse = z.object({
  repos: z.array(z.object({ repoId: z.string(), name: z.string(), transcriptBytes: z.number() })),
  databaseBytes: z.number(),
  searchBytes: z.number(),
})
export type DiskUse = z.infer<typeof DiskUse>
