import { z } from 'zod'
import { nullOn } from './errors'
import type { CiResult, Comment, Forge } from './forge'
import { readRevisions } from './gitea-revisions'
import type { ForgeHttp } from './http'
import * as shapes from './shapes'

const { Login, RawComment, RawPullRequest, Text, Time } = shapes

/** A pull request is a draft for as long as its title starts so. */
const DRAFT_PREFIX = 'WIP: '
const MAX_TITLE_CHARS = 255
/** The body of a label event that put the label on. */
const LABEL_ADDED = '1'

const Event = z.object({
  type: z.string(),
  user: Login,
  body: Text,
  created_at: Time,
  label: z.object({ name: z.string() }).nullish(),
  old_title: Text,
})
const Timeline = z.array(Event.nullable()).nullable()
const Review = z.object({
  id: z.number(),
  user: Login,
  body: Text,
  state: z.string(),
  dismissed: z.boolean(),
  comments_count: z.number(),
  submitted_at: Time,
})
const LineComment = RawComment.extend({
  path: z.string(),
  position: z.number(),
  original_position: z.number(),
  resolver: Login,
})
const Statuses = z
  .object({ statuses: z.array(z.object({ context: z.string(), status: z.string(), description: Text })).nullable() })
  .transform((page) => page.statuses ?? [])

function stateOf(word: string): CiResult['state'] {
  return word === 'failure' || word === 'error' ? 'failed' : word === 'pending' ? 'pending' : 'passed'
}

/** Forgejo has the same API. Comments and timelines come whole where no page is asked for. */
export function gitea(http: ForgeHttp, repository: shapes.Repository): Forge {
  const repo = `repos/${repository.full_name}`
  const [owner = ''] = repository.full_name.split('/')

  /**
   * Only an administrator may ask about another's access. In a person's repository, who is then on the list, those who
   * can be assigned are exactly the writers. In an organisation's they include teams that only read.
   */
  async function isAssignableWriter(login: string): Promise<boolean> {
    const assignable = await http.get(`${repo}/assignees`, z.array(Login))
    return assignable.includes(owner) && assignable.includes(login)
  }

  return {
    id: `${http.host}/${repository.id}`,
    defaultBranch: repository.default_branch,
    async issues(label) {
      const path = `${repo}/issues?state=open&type=issues&labels=${encodeURIComponent(label)}`
      return shapes.labelledIssues(await http.list(path, shapes.RawIssues), label)
    },
    async history(issue, label) {
      const events = (await http.get(`${repo}/issues/${issue}/timeline`, Timeline))?.filter((one) => one !== null) ?? []
      const at = events.findLastIndex(
        (one) => one.type === 'label' && one.body === LABEL_ADDED && shapes.sameLabel(one.label?.name, label),
      )
      const found = events[at]
      return {
        labelled: found ? { by: found.user, at: found.created_at } : null,
        renames: events.slice(at + 1).flatMap((one) => (one.type === 'change_title' ? { from: one.old_title } : [])),
      }
    },
    revisions: (issue) => readRevisions(http, `../../${repository.full_name}/issues/${issue}`),
    async canWrite(login) {
      const path = `${repo}/collaborators/${encodeURIComponent(login)}/permission`
      return (
        (await http.get(path, shapes.Permission).catch(nullOn('forbidden', 'not-found'))) ?? isAssignableWriter(login)
      )
    },
    async comments(number) {
      const found = await http.get(`${repo}/issues/${number}/comments`, z.array(RawComment))
      return found.map((one) => shapes.commentOf('comment', one))
    },
    async reviewComments(number) {
      const comments: Comment[] = []
      for (const review of await http.list(`${repo}/pulls/${number}/reviews`, z.array(Review))) {
        if (review.dismissed || review.state === 'PENDING') continue
        if (review.state !== 'APPROVED')
          comments.push(shapes.commentOf('review', { ...review, created_at: review.submitted_at }))
        if (review.comments_count === 0) continue
        for (const one of await http.get(
          `${repo}/pulls/${number}/reviews/${review.id}/comments`,
          z.array(LineComment),
        )) {
          const place = shapes.placeOf(one.path, one.position || one.original_position)
          if (one.resolver === null) comments.push(shapes.commentOf('line', one, place))
        }
      }
      return comments
    },
    pullRequest: async (number) => shapes.pullRequestOf(await http.get(`${repo}/pulls/${number}`, RawPullRequest)),
    async findPullRequest(branch) {
      const open = await http.list(`${repo}/pulls?state=open`, z.array(RawPullRequest))
      const ends = [repository.default_branch, branch].map(encodeURIComponent).join('/')
      const found =
        open.find((one) => shapes.isFrom(one, repository, branch)) ??
        (await http.get(`${repo}/pulls/${ends}`, RawPullRequest).catch(nullOn('not-found')))
      return found && shapes.pullRequestOf(found)
    },
    async openDraft({ branch, base, title, body }) {
      const draft = { head: branch, base, body, title: [...(DRAFT_PREFIX + title)].slice(0, MAX_TITLE_CHARS).join('') }
      return shapes.pullRequestOf(await http.send('POST', `${repo}/pulls`, draft, RawPullRequest))
    },
    setDescription: async (number, body) =>
      void (await http.send('PATCH', `${repo}/pulls/${number}`, { body }, RawPullRequest)),
    async ciResults(commit) {
      const statuses = await http.list(`${repo}/commits/${commit}/status`, Statuses)
      return statuses.map((one) => ({ name: one.context, state: stateOf(one.status), summary: one.description }))
    },
  }
}
