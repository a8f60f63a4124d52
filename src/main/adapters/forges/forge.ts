// Times are milliseconds since the epoch, and forges give them to the second.

export type ForgeKind = 'github' | 'gitea'

export interface Issue {
  number: number
  url: string
  title: string
  body: string
  /** Null for a deleted account. */
  author: string | null
  createdAt: number
  updatedAt: number
  commentCount: number
}

export interface IssueHistory {
  /** The latest time that the label was put on. */
  labelled: { by: string | null; at: number } | null
  /** Those since then, oldest first. */
  renames: { from: string }[]
}

/** One version of an issue's description. */
export interface Revision {
  at: number
  /** Null where it was deleted from the history. */
  read(): Promise<string | null>
}

export interface Revisions {
  /** Oldest first. Empty if it was never edited. */
  versions: Revision[]
  /** False where the forge may have dropped some, as it does from a long history. */
  complete: boolean
}

export interface Comment {
  /** Unique among all kinds of comment. */
  id: string
  author: string | null
  body: string
  at: number
  /** The file and line that a review comment is about. */
  place: string | null
}

export interface PullRequest {
  number: number
  url: string
  state: 'draft' | 'open' | 'merged' | 'closed'
  body: string
  head: string
  base: string
}

export interface NewPullRequest {
  branch: string
  base: string
  title: string
  body: string
}

export interface CiResult {
  name: string
  state: 'passed' | 'failed' | 'pending'
  summary: string
}

/** One repository on a forge. Every call rejects with a `ForgeError`. */
export interface Forge {
  /** The same after a rename. */
  readonly id: string
  readonly defaultBranch: string
  /** The open ones with this label, oldest first, without pull requests. */
  issues(label: string): Promise<Issue[]>
  history(issue: number, label: string): Promise<IssueHistory>
  /** Null where the forge does not show them. */
  revisions(issue: number): Promise<Revisions | null>
  /** False also where the forge will not say. */
  canWrite(login: string): Promise<boolean>
  /** Of an issue, or of a pull request's conversation. */
  comments(number: number): Promise<Comment[]>
  /** What submitted reviews say, without approvals' own text, dismissed reviews and, where known, resolved threads. */
  reviewComments(pullRequest: number): Promise<Comment[]>
  pullRequest(number: number): Promise<PullRequest>
  /** The open one from this branch of the repository itself, or else a closed one. */
  findPullRequest(branch: string): Promise<PullRequest | null>
  openDraft(request: NewPullRequest): Promise<PullRequest>
  setDescription(pullRequest: number, body: string): Promise<void>
  ciResults(commit: string): Promise<CiResult[]>
}

export const isOpen = ({ state }: Pick<PullRequest, 'state'>): boolean => state === 'draft' || state === 'open'
