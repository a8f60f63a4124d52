import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

const PAGE_SIZE = 2
const REPO = '/api/v3/repos/team/shop'
const ROLES: Record<string, string> = { owner: 'admin', writer: 'write', triager: 'read', stranger: 'read' }

type Answer = [status: number, body: unknown, headers?: Record<string, string>]
type Json = Record<string, unknown>

export type GitHubStandIn = Awaited<ReturnType<typeof githubStandIn>>

/**
 * The repository team/shop on a GitHub Enterprise Server, after GitHub's published OpenAPI description and GraphQL
 * schema, with the fields that a client of issues and pull requests reads. `tipOf` gives a branch's commit.
 */
export async function githubStandIn(tipOf: (branch: string) => string = () => '0'.repeat(40)) {
  const token = 'stand-in-token'
  let seconds = 0
  const now = () => new Date(Date.UTC(2026, 0, 1, 0, 0, ++seconds)).toISOString().replace('.000', '')
  const user = (login: string) => ({ login })
  const issues: ReturnType<typeof newIssue>[] = []
  const pulls: (Json & { number: number; state: string; body: string; title: string; branch: string })[] = []
  const lists = new Map<string, Json[]>()
  const listAt = (path: string) => lists.get(path) ?? lists.set(path, []).get(path)!
  const requests: string[] = []
  const behaviour: { intercept?: (request: string) => Answer | undefined | Promise<Answer | undefined> } = {}

  function newIssue(login: string, title: string, body: string) {
    const number = issues.length + pulls.length + 1
    const at = now()
    const labels: { name: string }[] = []
    const fields = { number, title, body, labels, state: 'open', comments: 0, created_at: at, updated_at: at }
    return { ...fields, user: user(login), html_url: `${origin}/team/shop/issues/${number}` }
  }

  const shown = ({ branch, ...pull }: (typeof pulls)[number]) => ({
    ...pull,
    head: { ref: branch, sha: tipOf(branch), repo: { full_name: 'team/shop' } },
  })

  function route(method: string, { pathname, searchParams }: URL, body: Json): Answer {
    const page = (items: unknown[], wrap = (part: unknown[]): unknown => part): Answer => {
      const end = Number(searchParams.get('page') ?? 1) * PAGE_SIZE
      const link: Record<string, string> = end < items.length ? { link: `<${origin}${pathname}>; rel="next"` } : {}
      return [200, wrap(items.slice(end - PAGE_SIZE, end)), link]
    }
    if (pathname === '/api/graphql') {
      const nodes = listAt(`edits/${(body.variables as { number: number }).number}`).toReversed()
      return [200, { data: { repository: { issue: { userContentEdits: { totalCount: nodes.length, nodes } } } } }]
    }
    if (pathname === REPO) return [200, { id: 1, full_name: 'team/shop', default_branch: 'main' }]
    if (!pathname.startsWith(`${REPO}/`)) return [404, { message: 'Not Found' }]
    const path = pathname.slice(REPO.length + 1)
    const [kind, name = '', part] = path.split('/')
    if (path === 'issues') {
      const label = searchParams.get('labels')
      return page(issues.filter((one) => one.state === 'open' && one.labels.some(({ name }) => name === label)))
    }
    if (kind === 'collaborators')
      return ROLES[name] ? [200, { permission: ROLES[name] }] : [404, { message: 'Not Found' }]
    if (path === 'pulls' && method === 'GET')
      return page(pulls.filter(({ branch }) => `team:${branch}` === searchParams.get('head')).map(shown))
    if (path === 'pulls') {
      const { head, base, ...fields } = body as { head: string; base: string; title: string; body: string }
      if (pulls.some(({ branch, state }) => branch === head && state === 'open'))
        return [422, { message: 'Validation Failed', errors: [{ message: 'A pull request already exists.' }] }]
      const number = issues.length + pulls.length + 1
      const html_url = `${origin}/team/shop/pull/${number}`
      pulls.push({ ...fields, number, html_url, state: 'open', merged_at: null, branch: head, base: { ref: base } })
      return [201, shown(pulls.at(-1)!)]
    }
    const pull = kind === 'pulls' && !part && pulls.find(({ number }) => number === Number(name))
    if (pull) return [200, shown(Object.assign(pull, body))]
    if (part === 'check-runs') return page(listAt(path), (check_runs) => ({ check_runs }))
    if (part === 'status') return page(listAt(path), (statuses) => ({ statuses }))
    return ['events', 'comments', 'reviews'].includes(part ?? '') ? page(listAt(path)) : [404, { message: 'Not Found' }]
  }

  async function answer(request: IncomingMessage): Promise<Answer> {
    const { method = '', headers } = request
    const url = new URL(request.url ?? '', origin)
    const body = JSON.parse((await text(request)) || '{}') as Json
    requests.push(`${method} ${url.pathname}`)
    const intercepted = await behaviour.intercept?.(`${method} ${url.pathname}`)
    if (intercepted) return intercepted
    if (url.pathname === '/api/v3/meta') return [200, { verifiable_password_authentication: true }]
    return headers.authorization === `token ${token}` ? route(method, url, body) : [401, { message: 'Bad credentials' }]
  }

  const server = createServer((request, response) => {
    void answer(request).then(([status, body, headers]) =>
      response.writeHead(status, headers).end(JSON.stringify(body)),
    )
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const origin: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const stop = () => void server.close().closeAllConnections()
  onTestFinished(stop)

  /** Adds to one of the repository's lists, such as `pulls/3/reviews`. */
  const add = (path: string, login: string, fields: Json) => {
    const at = now()
    listAt(path).push({
      id: seconds,
      user: user(login),
      actor: user(login),
      created_at: at,
      submitted_at: at,
      ...fields,
    })
    return seconds
  }

  /** Opens an issue, which `labeller` labels "night". */
  function addIssue(title: string, body = '', author = 'owner', labeller = 'owner') {
    const issue = newIssue(author, title, body)
    const { number } = issue
    issues.push(issue)
    const label = (login: string) => {
      issue.labels = [{ name: 'night' }]
      add(`issues/${number}/events`, login, { event: 'labeled', label: { name: 'night' } })
      issue.updated_at = now()
    }
    const edit = (title: string, body: string) => {
      const edits = listAt(`edits/${number}`)
      if (edits.length === 0) edits.push({ editedAt: issue.created_at, deletedAt: null, diff: issue.body })
      edits.push({ editedAt: now(), deletedAt: null, diff: body })
      add(`issues/${number}/events`, author, { event: 'renamed', rename: { from: issue.title, to: title } })
      Object.assign(issue, { title, body, updated_at: now() })
    }
    const comment = (login: string, body: string) => {
      add(`issues/${number}/comments`, login, { body })
      Object.assign(issue, { comments: issue.comments + 1, updated_at: now() })
    }
    label(labeller)
    return Object.assign(issue, { label, edit, comment })
  }

  return { address: `${origin}/team/shop`, token, pulls, requests, behaviour, listAt, add, addIssue, stop }
}
