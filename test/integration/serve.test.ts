import { once } from 'node:events'
import { mkdirSync, statSync } from 'node:fs'
import { get } from 'node:http'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import WebSocket from 'ws'
import { connectOverStreams } from '@main/adapters/process/json-lines'
import { socketPath } from '@main/api/transport/socket-path'
import { createConnection } from '@shared/contract/connection'
import { createCli } from '../support/cli'
import { needsLinux } from '../support/needs'

const TUNNEL = 'https://night.example'

/** A connection to the API, or the status with which it was refused. */
function openApi(origin, protocols, headers = {}) {
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/api`, protocols, { headers })
  const connection = createConnection((message) => socket.send(JSON.stringify(message)))
  socket.on('message', (data) => connection.receive(JSON.parse(String(data))))
  onTestFinished(() => socket.terminate())
  return new Promise((resolve, reject) => {
    socket.on('open', () => resolve({ ...connection, socket })).on('error', reject)
    socket.on('unexpected-response', (_request, response) => resolve(response.statusCode))
  })
}

describe('serve', () => {
  const cli = createCli()
  let server
  let protocol
  beforeAll(async () => {
    server = await cli.serve(['--origin', `${TUNNEL}/`])
    protocol = `nightloop.${server.token}`
  })
  afterAll(() => cli.dispose())

  async function fetchPath(path, headers = {}) {
    const [response] = await once(get(server.origin, { path, headers }), 'response')
    return response.resume()
  }

  it('serves the UI, which no other page may frame', async () => {
    const { statusCode, headers } = await fetchPath('/')
    expect([statusCode, headers['content-type']]).toEqual([200, 'text/html; charset=utf-8'])
    expect(headers['content-security-policy']).toContain("frame-ancestors 'none'")
    expect(headers['set-cookie']).toBeUndefined()
  })

  it('serves nothing outside the UI', async () => {
    for (const path of ['/../main/cli.js', '/%2e%2e/main/cli.js', '/assets/..%2f..%2fmain/cli.js', '/assets']) {
      expect((await fetchPath(path)).statusCode, path).toBe(404)
    }
  })

  it("answers the API with the token, from its own page or the user's tunnel", async () => {
    for (const headers of [{ origin: server.origin }, { origin: TUNNEL, host: 'night.example' }]) {
      const { client } = await openApi(server.origin, protocol, headers)
      expect((await client.call('overview.get', {})).repos).toEqual([])
    }
  })

  it('refuses a missing or wrong token', async () => {
    expect(await openApi(server.origin, [], { origin: server.origin })).toBe(401)
    expect(await openApi(server.origin, `${protocol}x`, { origin: server.origin })).toBe(401)
    expect((await fetchPath('/api')).statusCode).toBe(401)
  })

  it('refuses another origin or host, even with the token', async () => {
    const strangers = [
      { origin: 'https://other.example' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
      { host: 'other.example' },
    ]
    for (const headers of strangers) {
      expect(await openApi(server.origin, protocol, headers), JSON.stringify(headers)).toBe(403)
      expect((await fetchPath('/', headers)).statusCode, JSON.stringify(headers)).toBe(403)
    }
  })

  it('outlives bad messages, unknown names and bad input', async () => {
    const { client, socket } = await openApi(server.origin, protocol)
    socket.send('{ not json')
    await expect(client.call('no.such', {})).rejects.toMatchObject({ code: 'usage' })
    await expect(client.call('repos.add', { path: 7 })).rejects.toMatchObject({ code: 'usage' })
    expect((await client.call('overview.get', {})).repos).toEqual([])
  })

  it('is the engine that commands reach, through a socket that only its owner can use', async () => {
    expect((await cli.json(['status'])).engine).toEqual({ pid: server.child.pid, kind: 'serve' })
    const path = socketPath(cli.dataFolder)
    expect([statSync(path).mode & 0o077, statSync(dirname(path)).mode & 0o077]).toEqual([0, 0])
  })

  it('is reached through `connect`, which ends with its input', async () => {
    const { child, done } = cli.start(['connect'])
    expect((await connectOverStreams(child.stdout, child.stdin).greet()).engine.pid).toBe(server.child.pid)
    child.stdin.end()
    expect((await done).code).toBe(0)
  })

  it('says so when the port is taken', async () => {
    const { code, stderr } = await cli.run(['serve', '--port', new URL(server.origin).port])
    expect([code, stderr]).toEqual([64, expect.stringContaining('Choose another with --port')])
  })
})

describe('one engine for a data folder', () => {
  function freshCli(options?) {
    const cli = createCli(options)
    onTestFinished(() => cli.dispose())
    return cli
  }

  it('is shared by commands that start at once, and leaves after the last client', async () => {
    const cli = freshCli()
    const changes = { concurrency: '7', theme: 'dark', 'quota-reserve': '30' }
    const results = await Promise.all(
      Object.entries(changes).map((change) => cli.run(['config', '--global', ...change])),
    )
    expect(results.map(({ code, stderr }) => [code, stderr])).toEqual([
      [0, ''],
      [0, ''],
      [0, ''],
    ])
    await expect.poll(async () => (await cli.json(['status'])).engine).toBeNull()
    expect(await cli.json(['config', '--global'])).toMatchObject({ concurrency: 7, theme: 'dark', 'quota-reserve': 30 })
  })

  it('is taken over from an idle background engine, and from one that was killed', async () => {
    const cli = freshCli()
    await cli.run(['stop', '--all'])
    const first = await cli.serve()
    expect((await cli.json(['status'])).engine.pid).toBe(first.child.pid)

    const second = await cli.serve()
    first.child.kill('SIGKILL')
    await second.waitFor(/The other engine has ended/)
    expect((await cli.json(['status'])).engine.pid).toBe(second.child.pid)
    const { client } = await openApi(second.origin, `nightloop.${second.token}`)
    expect((await client.call('overview.get', {})).repos).toEqual([])

    second.child.kill('SIGTERM')
    expect((await second.done).code).toBe(0)
    expect((await cli.run(['connect'])).code).toBe(69)
  })

  it('works in a folder whose path is too long for a socket', async () => {
    const cli = freshCli()
    const env = { NIGHTLOOP_HOME: join(cli.scratch, 'long name '.repeat(15).trim()) }
    mkdirSync(env.NIGHTLOOP_HOME)
    const server = cli.start(['serve'], { env })
    await server.waitFor(/token=/)
    expect((await cli.json(['status'], { env })).engine.pid).toBe(server.child.pid)
  })

  it('names a data folder that cannot be used', async () => {
    const cli = freshCli()
    const { code, stderr } = await cli.run(['report'], { env: { NIGHTLOOP_HOME: join(cli.home, '.gitconfig') } })
    expect([code, stderr]).toEqual([64, expect.stringContaining('Set NIGHTLOOP_HOME')])
  })
})

describe('open', () => {
  it.runIf(needsLinux()).each([
    ['There is no display', {}],
    [
      "Electron's binary is missing",
      { DISPLAY: ':none', ELECTRON_OVERRIDE_DIST_PATH: '/nonexistent', PATH: '/nonexistent' },
    ],
  ])('serves the browser UI and says why: %s', async (reason, env) => {
    const cli = createCli({ env })
    onTestFinished(() => cli.dispose())
    const [output, origin] = await cli.start([]).waitFor(/^.*\n.*(http:\S+)\/#token=/)
    expect(output).toContain(reason)
    expect((await fetch(origin)).status).toBe(200)
  })
})
