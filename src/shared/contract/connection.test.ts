import { describe, expect, it, vi } from 'vitest'
import { NightloopError } from '../errors'
import { createConnection, serveConnection } from './connection'
import { PROTOCOL_VERSION } from './wire'

/** Joins the two ends directly, through JSON as a socket would. */
function join(engine) {
  const copy = (message) => JSON.parse(JSON.stringify(message))
  const server = serveConnection(engine, (message) => connection.receive(copy(message)), { pid: 7, kind: 'serve' })
  const connection = createConnection((message) => server.receive(copy(message)))
  return { server, connection, client: connection.client }
}

function engineWithTopic() {
  const topic = { emit: null, fail: null, stop: vi.fn() }
  const subscribe = (_name, _input, onEvent, onError) => {
    Object.assign(topic, { emit: onEvent, fail: onError })
    return topic.stop
  }
  return { topic, ...join({ subscribe, call: () => new Promise(() => {}) }) }
}

describe('a connection', () => {
  it('matches answers to calls that finish out of order', async () => {
    const answers = []
    const { client } = join({
      call: (_name, input) => new Promise((resolve) => answers.push(() => resolve(input.path))),
    })
    const calls = ['a', 'b'].map((path) => client.call('repos.find', { path }))
    answers.reverse().forEach((answer) => answer())
    expect(await Promise.all(calls)).toEqual(['a', 'b'])
  })

  it('carries an error with its code, and calls any other error internal', async () => {
    const errors = [new NightloopError('busy', 'A loop runs here.'), new TypeError('oops')]
    const { client } = join({ call: () => Promise.reject(errors.shift()) })
    await expect(client.call('overview.get', {})).rejects.toMatchObject({ code: 'busy', message: 'A loop runs here.' })
    await expect(client.call('overview.get', {})).rejects.toMatchObject({ code: 'internal', message: 'oops' })
  })

  it('delivers events until unsubscribed', () => {
    const { client, topic } = engineWithTopic()
    const onEvent = vi.fn()
    const unsubscribe = client.subscribe('notices', {}, onEvent)
    topic.emit('first')
    unsubscribe()
    topic.emit('second')
    expect(onEvent.mock.calls).toEqual([['first']])
    expect(topic.stop).toHaveBeenCalledOnce()
  })

  it('delivers nothing after an error', () => {
    const { client, topic } = engineWithTopic()
    const heard = vi.fn()
    client.subscribe('notices', {}, heard, heard)
    topic.fail({ code: 'not-found', message: 'Gone.' })
    topic.emit('late')
    expect(heard.mock.calls).toEqual([[{ code: 'not-found', message: 'Gone.' }]])
  })

  it("ends the engine's subscriptions when the transport closes", () => {
    const { client, server, topic } = engineWithTopic()
    client.subscribe('notices', {}, () => {})
    server.close()
    expect(topic.stop).toHaveBeenCalledOnce()
  })

  it('fails what is open at closing, and what is asked afterwards', async () => {
    const { client, connection } = engineWithTopic()
    const onError = vi.fn()
    const open = client.call('overview.get', {})
    client.subscribe('notices', {}, () => {}, onError)
    connection.close()
    await expect(open).rejects.toMatchObject({ code: 'disconnected' })
    await expect(client.call('overview.get', {})).rejects.toMatchObject({ code: 'disconnected' })
    expect(onError).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ code: 'disconnected' }))
  })

  it('ignores what is not a message, and goes on', async () => {
    const { server, connection } = join({})
    for (const junk of [undefined, null, 'text', { type: 'call' }, { type: 'result', id: 99 }]) {
      server.receive(junk)
      connection.receive(junk)
    }
    expect(await connection.greet()).toMatchObject({ protocol: PROTOCOL_VERSION, engine: { pid: 7, kind: 'serve' } })
  })

  it('refuses an engine of another protocol, and names its version and process', async () => {
    const hello = { type: 'hello', protocol: PROTOCOL_VERSION + 1, version: '9.0.0', engine: { pid: 7, kind: 'app' } }
    const connection = createConnection(() => connection.receive(hello))
    await expect(connection.greet()).rejects.toThrow(/9\.0\.0 \(process 7\)/)
  })
})
