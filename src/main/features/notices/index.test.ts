import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, it, onTestFinished, vi } from 'vitest'
import type { Notice } from '@shared/model/inbox'
import { DEFAULT_GLOBAL_SETTINGS, type GlobalSettings, type Webhook } from '@shared/model/settings'
import { anInboxItem, aNotice, anOverview } from '../../../../test/support/overview'
import { createNotices } from './index'
import { sendToWebhook } from './webhooks'

/** Answers with the given statuses in turn, and with 200 after them. */
async function webhook(...statuses: number[]) {
  const calls: { status: number; body: string; headers: IncomingHttpHeaders }[] = []
  const server = createServer(async (request, response) => {
    const status = statuses.shift() ?? 200
    calls.push({ status, body: await text(request), headers: request.headers })
    response.writeHead(status, { 'Retry-After': status === 429 ? '60' : '0', Connection: 'close' }).end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  return { calls, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/private-path` }
}

function start(changes: Partial<GlobalSettings>, disk = { saved: 'null' }) {
  const overview = anOverview({ settings: { ...DEFAULT_GLOBAL_SETTINGS, ...changes } })
  const shown: Notice[] = []
  const logged: string[] = []
  const reported: string[] = []
  const notices = createNotices({
    report: (text) => reported.push(text),
    settings: () => overview.settings,
    status: () => overview,
    outbox: { load: () => JSON.parse(disk.saved), save: (value) => (disk.saved = JSON.stringify(value)) },
    relay: { chats: () => [], send: (to, notice) => sendToWebhook(to as Webhook, notice) },
    log: { warn: (message) => logged.push(message) },
  })
  notices.watch((notice) => shown.push(notice))
  onTestFinished(() => notices.close())
  return { notices, shown, logged, reported, overview, disk }
}

function setClock(now: Date | number) {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'], now })
  onTestFinished(() => void vi.useRealTimers())
}

it('delivers one alert to a webhook that fails twice, even while closing', async () => {
  const { url, calls } = await webhook(500, 503)
  const { notices, shown, logged } = start({ webhooks: [{ kind: 'json', url }] })
  notices.publish(aNotice())
  notices.publish(aNotice())
  await expect.poll(() => calls.length).toBeGreaterThan(1)
  await notices.close()
  expect(calls.map(({ status }) => status)).toEqual([500, 503, 200])
  expect(JSON.parse(calls[2]!.body)).toMatchObject({ repository: 'web', task: 'TASK-2', message: 'No SMTP server' })
  expect(shown).toEqual([aNotice()])
  expect(logged).toHaveLength(2)
  expect(logged.join()).not.toMatch(/private-path|127/)
})

it('retries after a restart, and repeats nothing that was delivered', async () => {
  const [busy, fine] = [await webhook(429), await webhook()]
  const settings = { webhooks: [busy, fine].map(({ url }) => ({ kind: 'json' as const, url })) }
  const first = start(settings)
  first.notices.publish(aNotice())
  await first.notices.close()
  expect(busy.calls).toHaveLength(1)

  setClock(Date.now() + 61_000)
  const second = start(settings, first.disk)
  second.notices.publish(aNotice())
  await second.notices.close()
  expect([busy, fine].map(({ calls }) => calls.map(({ status }) => status))).toEqual([[429, 200], [200]])
  expect(second.shown).toEqual([])
})

it('reports a webhook that refuses, and keeps its last result', async () => {
  const { url, calls } = await webhook(404, 404)
  const { notices, reported } = start({ notify: [], webhooks: [{ kind: 'slack', url }] })
  notices.publish(aNotice())
  notices.publish(aNotice({ id: 'n2' }))
  await notices.close()
  expect(calls).toHaveLength(2)
  expect(reported[0]).toMatch(/^Webhook 1 \(Slack\) did not get a notice.*404/)
  expect(notices.results()).toMatchObject([{ index: 0, problem: expect.stringContaining('404') }])
})

it('follows the rules for each kind of event', async () => {
  const { url, calls } = await webhook()
  const { notices, shown } = start({
    notify: ['complete'],
    notifyWebhooks: ['host'],
    webhooks: [{ kind: 'json', url }],
  })
  for (const kind of ['complete', 'host', 'limit'] as const) notices.publish(aNotice({ id: kind, kind }))
  await notices.close()
  expect([shown.map(({ id }) => id), calls.map(({ body }) => JSON.parse(body).id)]).toEqual([['complete'], ['host']])
})

it('holds notices through quiet hours, and drops those answered meanwhile', async () => {
  setClock(new Date(2026, 0, 1, 23, 30))
  const { url, calls } = await webhook()
  const quietHours = { from: '23:00', to: '06:30' }
  const { notices, shown, overview } = start({ quietHours, webhooks: [{ kind: 'json', url }] })
  overview.inbox = [anInboxItem({ id: 'open' })]
  for (const id of ['answered', 'open']) notices.publish(aNotice({ id, inboxId: id }))
  vi.advanceTimersByTime(7 * 3_600_000 - 60_000)
  expect(shown).toEqual([])
  vi.advanceTimersByTime(60_000)
  await notices.close()
  expect([shown.map(({ id }) => id), calls.map(({ body }) => JSON.parse(body).id)]).toEqual([['open'], ['open']])
})

it('sums up a night of held notices in one', () => {
  setClock(new Date(2026, 0, 1, 6, 29))
  const { notices, shown } = start({ quietHours: { from: '01:00', to: '06:30' } })
  for (const id of 'abcde') notices.publish(aNotice({ id }))
  vi.advanceTimersByTime(60_000)
  expect(shown.map(({ title }) => title)).toEqual(['5 notices during quiet hours'])
})

it("keeps an agent's words as text in every format, and its secrets out", async () => {
  const hooks = { ntfy: await webhook(), slack: await webhook(), discord: await webhook() }
  hooks.ntfy.url = hooks.ntfy.url.replace('//', '//me:p%40ss@')
  const webhooks = (['ntfy', 'slack', 'discord'] as const).map((kind) => ({ kind, url: hooks[kind].url }))
  const { notices } = start({ webhooks })
  notices.publish(aNotice({ repoName: '夜\r\nX: y', body: '<!channel> @everyone [a](b) password=hunter2' }))
  await notices.close()

  const { headers, body } = hooks.ntfy.calls[0]!
  expect(Buffer.from(String(headers.title).slice(10, -2), 'base64').toString()).toBe('夜\r\nX: y · TASK-2 · Blocked')
  expect(headers).toMatchObject({ priority: 'high', authorization: `Basic ${btoa('me:p@ss')}` })
  expect(body).toBe('<!channel> @everyone [a](b) password=[hidden]')
  expect(JSON.parse(hooks.slack.calls[0]!.body).text).toContain('&lt;!channel&gt;')
  expect(JSON.parse(hooks.discord.calls[0]!.body)).toEqual({
    content: expect.stringContaining('\\[a\\](b)'),
    allowed_mentions: { parse: [] },
  })
})

it('tests every address whatever the rules, and says how each answered', async () => {
  const [fine, moved] = [await webhook(), await webhook(301)]
  const webhooks = [fine, moved].map(({ url }) => ({ kind: 'ntfy' as const, url }))
  const { notices, shown } = start({ notify: [], notifyWebhooks: [], webhooks })
  expect(await notices.test()).toEqual([
    { target: 'Webhook 1 (ntfy)', problem: null },
    { target: 'Webhook 2 (ntfy)', problem: expect.stringContaining('301') },
  ])
  expect(shown).toHaveLength(1)
})

it('sends a heartbeat at the start and every five minutes', async () => {
  setClock(Date.now())
  const { url, calls } = await webhook()
  start({ heartbeatUrl: url })
  await expect.poll(() => calls.length).toBe(1)
  vi.advanceTimersByTime(11 * 60_000)
  await expect.poll(() => calls.length).toBe(3)
  expect(JSON.parse(calls[0]!.body)).toMatchObject({ event: 'heartbeat', running: 0, needsYou: 0 })
})

it.each([
  ['TASK-2', true],
  ['t-23cf62', false],
])('names the task %s in a heading: %s', async (taskId, named) => {
  const { url, calls } = await webhook()
  await sendToWebhook({ kind: 'slack', url }, aNotice({ taskId }))
  expect(calls[0]!.body.includes(taskId)).toBe(named)
})
