import { z } from 'zod'
import type { Comment, Issue, PullRequest } from './forge'

// Gitea's API follows GitHub's, and these answers have one shape on both.

export const Time = z.iso.datetime({ offset: true }).transform(Date.parse)
export const Text = z
  .string()
  .nullish()
  .transform((text) => text?.replaceAll('\r\n', '\n') ?? '')
export const Login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? null)
/** It becomes a link. */
const WebUrl = z.url({ protocol: /^https?$/ })

export const Repository = z.object({
  id: z.number(),
  full_name: z.string().regex(/^[\w.-]+\/[\w.-]+$/),
  default_branch: z.string(),
})
export type Repository = z.infer<typeof Repository>

export const RawIssues = z.array(
  z.object({
    number: z.number(),
    html_url: WebUrl,
    title: z.string(),
    body: Text,
    user: Login,
    labels: z.array(z.object({ name: z.string() })),
    comments: z.number(),
    created_at: Time,
    updated_at: Time,
    pull_request: z.unknown().optional(),
  }),
)

export const sameLabel = (one: string | undefined, other: string): boolean => one?.toLowerCase() === other.toLowerCase()

/** The label is checked here too: Gitea answers a label that it does not know with every issue. */
export function labelledIssues(raw: z.infer<typeof RawIssues>, label: string): Issue[] {
  const wanted = raw.filter((one) => !one.pull_request && one.labels.some(({ name }) => sameLabel(name, label)))
  // An issue that is opened between two pages repeats another.
  return [...new Map(wanted.map((one) => [one.number, one])).values()]
    .sort((one, other) => one.created_at - other.created_at || one.number - other.number)
    .map((one) => ({
      number: one.number,
      url: one.html_url,
      title: one.title,
      body: one.body,
      author: one.user,
      createdAt: one.created_at,
      updatedAt: one.updated_at,
      commentCount: one.comments,
    }))
}

export const RawComment = z.object({ id: z.number(), user: Login, body: Text, created_at: Time })

export function commentOf(kind: string, raw: z.infer<typeof RawComment>, place: string | null = null): Comment {
  return { id: `${kind}-${raw.id}`, author: raw.user, body: raw.body, at: raw.created_at, place }
}

export const placeOf = (path: string, line: number | null | undefined): string => (line ? `${path}:${line}` : path)

export const RawPullRequest = z.object({
  number: z.number(),
  html_url: WebUrl,
  state: z.string(),
  draft: z.boolean().optional(),
  merged_at: z.string().nullish(),
  body: Text,
  head: z.object({ ref: z.string(), sha: z.string(), repo: z.object({ full_name: z.string() }).nullish() }),
  base: z.object({ ref: z.string() }),
})
export type RawPullRequest = z.infer<typeof RawPullRequest>

export function pullRequestOf(raw: RawPullRequest): PullRequest {
  const open = raw.draft ? 'draft' : 'open'
  const state = raw.state === 'open' ? open : raw.merged_at ? 'merged' : 'closed'
  return { number: raw.number, url: raw.html_url, state, body: raw.body, head: raw.head.sha, base: raw.base.ref }
}

/** A stranger's fork can have a branch of the same name. */
export const isFrom = ({ head }: RawPullRequest, repository: Repository, branch: string): boolean =>
  head.ref === branch && head.repo?.full_name === repository.full_name

export const Permission = z
  .object({ permission: z.string() })
  .transform(({ permission }) => ['write', 'admin', 'owner'].includes(permission))
