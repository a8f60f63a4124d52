import fc from 'fast-check'
import { afterEach, expect, it } from 'vitest'
import type { Client } from '@shared/contract'
import { createConnection, serveConnection } from '@shared/contract/connection'
import type { Notice } from '@shared/model/inbox'
import { DEFAULT_GLOBAL_SETTINGS } from '@shared/model/settings'
import type { Overview } from '@shared/model/status'
import { routes } from '@shared/routes'
import { anInboxItem, aNotice, anOverview, aRepo, aRun } from '../../../../test/support/overview'
import { addressee, remoteId } from './ids'
import { AllMachines } from './index'

const HOST = 'me@box'
const WEB = remoteId(HOST, 'web')
const SETTINGS = { ...DEFAULT_GLOBAL_SETTINGS, machines: [HOST] }

/** Answers from a table and records what it is asked. The real engine over real ssh is in the full tests. */
function recordingEngine(overview: Overview, outputs: Record<string, unknown> = {}) {
  const asked: unknown[] = []
  const listeners = new Set<{ name: string; onEvent: (event: unknown) => void }>()
  const engine = {
    overview,
    asked,
    emit: (name: string, event: unknown) => listeners.forEach((each) => each.name === name && each.onEvent(event)),
    client: {
      async call(name: string, input: unknown) {
        asked.push([name, input])
        return outputs[name]
      },
      subscribe(name: string, input: unknown, onEvent: (event: unknown) => void) {
        const listener = { name, onEvent }
        listeners.add(listener)
        if (name === 'overview') onEvent(engine.overview)
        if (name === 'terminal' || name === 'console') asked.push([name, input])
        return () => listeners.delete(listener)
      },
    } as Client,
  }
  return engine
}

let machines: AllMachines
afterEach(() => machines?.close())

async function connect() {
  const usage = { costUsd: 1, tokens: null }
  const local = recordingEngine(anOverview({ settings: SETTINGS, repos: [aRepo()], usage }), { 'runs.stop': 1 })
  const remote = recordingEngine(anOverview({ repos: [aRepo({ state: 'running', run: aRun() })], usage }), {
    'runs.stop': 2,
    'runs.start': { repoId: 'web' },
  })
  const network = { up: true, cut: () => {} }
  machines = new AllMachines(local.client, async (_host, signal) => {
    if (!network.up) throw new Error('No route')
    const server = serveConnection(remote.client, (message) => connection.receive(message))
    const connection = createConnection((message) => server.receive(message))
    const lost = new Promise<string>((resolve) => (network.cut = () => resolve('No route')))
    signal.addEventListener('abort', network.cut)
    return { client: connection.client, lost: lost.finally(() => [server, connection].forEach((end) => end.close())) }
  })
  const seen = { overview: anOverview(), notices: [] as Notice[] }
  machines.subscribe('overview', {}, (overview) => (seen.overview = overview))
  machines.subscribe('notices', {}, (notice) => seen.notices.push(notice))
  const connected = (value: boolean) => expect.poll(() => seen.overview.machines[0]?.connected).toBe(value)
  await connected(true)
  return { local, remote, network, seen, connected }
}

it('shows both machines, and sends each call to the one it is for', async () => {
  const { local, remote, seen } = await connect()
  expect(seen.overview.repos.map(({ id, machine }) => [id, machine])).toEqual([
    ['web', null],
    [WEB, HOST],
  ])
  expect(seen.overview.usage).toEqual({ costUsd: 2, tokens: null })

  expect(await machines.call('runs.start', { repoId: WEB, overrides: {} })).toEqual({ repoId: WEB })
  await machines.call('inbox.answer', { id: remoteId(HOST, '7'), text: WEB })
  await machines.call('runs.stop', { repoId: 'web' })
  expect(await machines.call('runs.stop', {})).toBe(3)
  expect(local.asked).toEqual([
    ['runs.stop', { repoId: 'web' }],
    ['runs.stop', {}],
  ])
  expect(remote.asked).toEqual([
    ['runs.start', { repoId: 'web', overrides: {} }],
    ['inbox.answer', { id: '7', text: WEB }],
    ['runs.stop', {}],
  ])
})

it('accepts each iteration on its own machine', async () => {
  const { local, remote } = await connect()
  await machines.call('review.accept', {
    items: [
      { repoId: WEB, iteration: 1 },
      { repoId: 'web', iteration: 2 },
    ],
  })
  expect(remote.asked).toEqual([['review.accept', { items: [{ repoId: 'web', iteration: 1 }] }]])
  expect(local.asked).toEqual([['review.accept', { items: [{ repoId: 'web', iteration: 2 }] }]])
})

it("leads a remote notice to the remote repository, under this desktop's rules", async () => {
  const { remote, seen } = await connect()
  remote.emit('notices', aNotice({ inboxId: '7' }))
  remote.emit('notices', aNotice({ kind: 'limit' }))
  expect(seen.notices).toMatchObject([
    { title: 'Blocked (on me@box)', route: routes.iteration(WEB, 2), inboxId: remoteId(HOST, '7') },
  ])
})

it('ties a lost login to the machine that lost it', async () => {
  const { remote, seen } = await connect()
  const login = anInboxItem({ kind: 'login', repoId: null, agent: 'claude' })
  remote.emit('overview', { ...remote.overview, inbox: [login] })
  expect(seen.overview.inbox).toMatchObject([{ repoId: WEB }])
})

it('claims nothing about a machine out of reach, and catches up when it is back', async () => {
  const { local, remote, network, seen, connected } = await connect()
  const failures: string[] = []
  machines.subscribe('terminal', { repoId: WEB, view: 'raw' }, () => {})
  machines.subscribe(
    'console',
    { repoId: WEB, login: null, cols: 9, rows: 9 },
    () => {},
    ({ code }) => failures.push(code),
  )
  network.up = false
  network.cut()
  await connected(false)
  expect(seen.overview.repos[1]).toMatchObject({ activity: 'Not connected', run: null })
  await expect(machines.call('runs.stop', {})).rejects.toThrow(/except on me@box/)
  expect(local.asked).toEqual([['runs.stop', {}]])

  remote.overview = { ...remote.overview, inbox: [anInboxItem()] }
  network.up = true
  await connected(true)
  expect(seen.notices).toMatchObject([{ title: 'web: Blocked (on me@box)', body: 'TASK-2: No SMTP server' }])
  expect(remote.asked.map((request) => (request as string[])[0])).toEqual(['terminal', 'console', 'terminal'])
  expect(failures).toEqual(['disconnected'])
})

it('forgets a machine that is taken out of the settings', async () => {
  const { local, seen } = await connect()
  local.emit('overview', anOverview())
  expect(seen.overview).toMatchObject({ repos: [], machines: [] })
  await expect(machines.call('runs.stop', { repoId: WEB })).rejects.toThrow(/not among your machines/)
})

it('gets back any host and id that it joined', () => {
  const property = fc.property(fc.string({ minLength: 1 }), fc.string(), (host, repoId) => {
    expect(addressee({ repoId: remoteId(host, repoId) })).toEqual({ host, input: { repoId } })
  })
  fc.assert(property, { seed: 1 })
})
