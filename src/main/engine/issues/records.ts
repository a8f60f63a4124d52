import { z } from 'zod'
import { IgnoredIssue, PullRequestStatus } from '@shared/model/issues'

/** An issue with only the words that may reach an agent. */
export const KnownIssue = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  body: z.string(),
  labelledAt: z.number().nullable(),
  comments: z.array(z.object({ author: z.string().nullable(), body: z.string() })),
  /** Changes whenever the issue does. */
  stamp: z.string(),
})
export type KnownIssue = z.infer<typeof KnownIssue>

/** The open issues of one label. */
export const Listing = z.object({
  forgeId: z.string(),
  label: z.string(),
  issues: z.array(KnownIssue),
  ignored: z.array(IgnoredIssue),
})
export type Listing = z.infer<typeof Listing>

const IterationKey = z.object({ repoId: z.string(), iteration: z.number() })

/** How far the work on one issue has come. The forge is never told that an issue is done, so this is its only tick. */
export const IssueWork = z.object({
  done: z.boolean(),
  /** Null where the user said so, or a pull request was found. */
  doneBy: IterationKey.nullable(),

  // The rest is for pull requests.

  /** Grows when work starts afresh after a closed pull request, which keeps its branch. */
  round: z.number(),
  /** The last commit that was judged or came from the forge. Nothing else is ever pushed. */
  tip: z.string().nullable(),
  /** Where Nightloop left the local branch, and where it last saw the remote one. */
  local: z.string().nullable(),
  remote: z.string().nullable(),
  /** The checks that fail at the last judged commit. */
  failing: z.array(z.string()),
  /** Accepted iterations that the pull request does not show yet. */
  unsent: z.array(IterationKey),
  pull: PullRequestStatus.nullable(),
  /** What the next iteration is to take up. Its `keys` join `handled` when it has. */
  feedback: z.object({ keys: z.array(z.string()), summary: z.string(), text: z.string() }).nullable(),
  handled: z.array(z.string()),
  /** Rounds spent on CI since it last passed. */
  ciRounds: z.number(),
  /** A merge that was made with its conflicts in it, for an iteration to resolve. */
  merge: z
    .object({ commit: z.string(), ours: z.string(), theirs: z.string(), name: z.string(), files: z.array(z.string()) })
    .nullable(),
})
export type IssueWork = z.infer<typeof IssueWork>

export const NO_WORK: IssueWork = {
  done: false,
  doneBy: null,
  round: 1,
  tip: null,
  local: null,
  remote: null,
  failing: [],
  unsent: [],
  pull: null,
  feedback: null,
  handled: [],
  ciRounds: 0,
  merge: null,
}

export const StoredListings = z.object({ listings: z.array(Listing) })
export const StoredWork = z.object({ forgeId: z.string().nullable(), byTask: z.record(z.string(), IssueWork) })
export const listingsKey = (projectId: string): string => `issues:${projectId}`
export const workKey = (projectId: string): string => `issue-work:${projectId}`

export const taskIdOf = ({ number }: { number: number }): string => `#${number}`

export function branchOf(taskId: string, { round }: IssueWork): string {
  return `nightloop/issue-${taskId.slice(1)}${round > 1 ? `-${round}` : ''}`
}

/** The work once its feedback needs no more doing. */
export function withFeedbackHandled({ feedback, handled, ciRounds }: IssueWork): Partial<IssueWork> {
  const keys = feedback?.keys ?? []
  return { feedback: null, handled: [...handled, ...keys], ciRounds: ciRounds + Number(keys.some(isCiKey)) }
}

export const ciKey = (commit: string): string => `ci-${commit.slice(0, 12)}`
const isCiKey = (key: string): boolean => key.startsWith('ci-')
