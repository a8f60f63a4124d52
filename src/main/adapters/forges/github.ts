import { z } from 'zod'
import { nullOn } from './errors'
import type { CiResult, Forge, Revisions } from './forge'
import type { ForgeHttp } from './http'
import * as shapes from './shapes'

const { Login, RawComment, RawPullRequest, Text, Time } = shapes

/** GitHub keeps this many versions of a text. */
const MAX_REVISIONS = 100
/** Only the GraphQL API has them. Despite its name, `diff` is the whole text of a version. */
export const REVISIONS_QUERY = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) {
      userContentEdits(first: ${MAX_REVISIONS}) { totalCount nodes { editedAt deletedAt diff } }
    }
  }
}`

const Edits = z.object({
  totalCount: z.number(),
  nodes: z.array(z.object({ editedAt: Time, deletedAt: z.string().nullable(), diff: z.string().nullable() })),
})
const EditsAnswer = z
  .object({ data: z.object({ repository: z.object({ issue: z.object({ userContentEdits: Edits }) }) }) })
  .transform(({ data }) => data.repository.issue.userContentEdits)

const Event = z.object({
  event: z.string(),
  actor: Login,
  created_at: Time,
  label: z.object({ name: z.string() }).nullish(),
  rename: z.object({ from: z.string() }).nullish(),
})
const Review = z.object({ id: z.number(), user: Login, body: Text, state: z.string(), submitted_at: Time.nullish() })
const LineComment = RawComment.extend({
  pull_request_review_id: z.number().nullable(),
  path: z.string(),
  line: z.number().nullish(),
  original_line: z.number().nullish(),
})
const CheckRun = z.object({
  name: z.string(),
  conclusion: z.string().nullable(),
  output: z.object({ title: Text, summary: Text, text: Text }),
})
const CheckRuns = z.object({ check_runs: z.array(CheckRun) }).transform((page) => page.check_runs)
const Statuses = z
  .object({ statuses: z.array(z.object({ context: z.string(), state: z.string(), description: Text })) })
  .transform((page) => page.statuses)

function stateOf(word: string | null): CiResult['state'] {
  if (['failure', 'error', 'timed_out'].includes(word ?? '')) return 'failed'
  // A run that was cancelled or waits for approval has found nothing, for or against.
  return ['success', 'neutral', 'skipped'].includes(word ?? '') ? 'passed' : 'pending'
}

export function github(http: ForgeHttp, repository: shapes.Repository): Forge {
  const repo = `repos/${repository.full_name}`
  const [owner, name] = repository.full_name.split('/')
  return {
    id: `${http.host}/${repository.id}`,
    defaultBranch: repository.default_branch,
    async issues(label) {
      const path = `${repo}/issues?state=open&sort=created&direction=asc&labels=${encodeURIComponent(label)}`
      return shapes.labelledIssues(await http.list(path, shapes.RawIssues), label)
    },
    async history(issue, label) {
      const events = await http.list(`${repo}/issues/${issue}/events`, z.array(Event))
      const at = events.findLastIndex((one) => one.event === 'labeled' && shapes.sameLabel(one.label?.name, label))
      const found = events[at]
      return {
        labelled: found ? { by: found.actor, at: found.created_at } : null,
        renames: events.slice(at + 1).flatMap(({ rename }) => rename ?? []),
      }
    },
    async revisions(number): Promise<Revisions | null> {
      // Beside /api/v3/ on a server of one's own, and at the root on api.github.com.
      const request = { query: REVISIONS_QUERY, variables: { owner, name, number } }
      const edits = await http.send('POST', '../graphql', request, EditsAnswer).catch(nullOn('refused', 'not-found'))
      if (!edits) return null
      const versions = edits.nodes.toReversed().map(({ editedAt, deletedAt, diff }) => ({
        at: editedAt,
        read: () => Promise.resolve(deletedAt === null && diff !== null ? Text.parse(diff) : null),
      }))
      return { versions: versions.sort((one, other) => one.at - other.at), complete: edits.totalCount < MAX_REVISIONS }
    },
    async canWrite(login) {
      const path = `${repo}/collaborators/${encodeURIComponent(login)}/permission`
      return (await http.get(path, shapes.Permission).catch(nullOn('not-found'))) ?? false
    },
    async comments(number) {
      const found = await http.list(`${repo}/issues/${number}/comments`, z.array(RawComment))
      return found.map((one) => shapes.commentOf('comment', one))
    },
    async reviewComments(number) {
      const reviews = await http.list(`${repo}/pulls/${number}/reviews`, z.array(Review))
      const lines = await http.list(`${repo}/pulls/${number}/comments`, z.array(LineComment))
      const unsent = new Set(reviews.filter(({ state }) => /PENDING|DISMISSED/.test(state)).map(({ id }) => id))
      return [
        ...reviews
          .filter(({ id, state }) => !unsent.has(id) && state !== 'APPROVED')
          .map((one) => shapes.commentOf('review', { ...one, created_at: one.submitted_at ?? 0 })),
        ...lines
          .filter((one) => !unsent.has(one.pull_request_review_id ?? 0))
          .map((one) => shapes.commentOf('line', one, shapes.placeOf(one.path, one.line ?? one.original_line))),
      ]
    },
    pullRequest: async (number) => shapes.pullRequestOf(await http.get(`${repo}/pulls/${number}`, RawPullRequest)),
    async findPullRequest(branch) {
      const path = `${repo}/pulls?state=all&head=${encodeURIComponent(`${owner}:${branch}`)}`
      const ours = (await http.list(path, z.array(RawPullRequest))).filter((one) =>
        shapes.isFrom(one, repository, branch),
      )
      const found = ours.find(({ state }) => state === 'open') ?? ours[0]
      return found ? shapes.pullRequestOf(found) : null
    },
    async openDraft({ branch, ...request }) {
      const draft = { ...request, head: branch, draft: true }
      return shapes.pullRequestOf(await http.send('POST', `${repo}/pulls`, draft, RawPullRequest))
    },
    setDescription: async (number, body) =>
      void (await http.send('PATCH', `${repo}/pulls/${number}`, { body }, RawPullRequest)),
    async ciResults(commit) {
      // A fine-grained token may be denied either.
      const runs = await http.list(`${repo}/commits/${commit}/check-runs`, CheckRuns).catch(nullOn('forbidden'))
      const statuses = await http.list(`${repo}/commits/${commit}/status`, Statuses).catch(nullOn('forbidden'))
      return [
        ...(runs ?? []).map(({ name, conclusion, output }) => ({
          name,
          state: stateOf(conclusion),
          summary: [output.title, output.summary, output.text].filter(Boolean).join('\n'),
        })),
        ...(statuses ?? []).map((one) => ({ name: one.context, state: stateOf(one.state), summary: one.description })),
      ]
    },
  }
}
