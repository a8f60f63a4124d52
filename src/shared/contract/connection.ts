import { version } from '../../../package.json'
import { type Failure, failureOf, NightloopError } from '../errors'
import type { CallName, Client, TopicName } from './index'
import { ClientMessage, EngineMessage, type EngineProcess, type Hello, PROTOCOL_VERSION } from './wire'

const HELLO: Hello = { type: 'hello', protocol: PROTOCOL_VERSION, version }
const DISCONNECTED: Failure = { code: 'disconnected', message: 'The connection to the Nightloop engine was lost.' }
/** Requests are numbered from 1, which leaves this for the greeting. */
const HELLO_ID = 0

/** One end of a transport, which hands it each message that arrives and closes it when the other end is gone. */
export interface Endpoint {
  /** Anything that is not a message of the protocol is ignored. */
  receive(message: unknown): void
  close(): void
}

export interface Connection extends Endpoint {
  client: Client
  /** Exchanges versions, and rejects with `conflict` if the two cannot work together. */
  greet(self?: EngineProcess): Promise<Hello>
}

interface Request {
  deliver(value: unknown): void
  fail(failure: Failure): void
}

/** A `Client` over any transport. Closing fails every open call and subscription with `disconnected`. */
export function createConnection(send: (message: ClientMessage) => void): Connection {
  const requests = new Map<number, Request>()
  let lastId = HELLO_ID
  let closed = false

  function settle(id: number): Request | undefined {
    const request = requests.get(id)
    requests.delete(id)
    return request
  }

  function begin(id: number, message: ClientMessage, request: Request): void {
    requests.set(id, request)
    // Later, so that a subscriber always holds its unsubscribe function before it hears anything.
    if (closed) void Promise.resolve().then(() => settle(id)?.fail(DISCONNECTED))
    else send(message)
  }

  function ask<T>(id: number, message: ClientMessage): Promise<T> {
    return new Promise((resolve, reject) => {
      begin(id, message, { deliver: resolve, fail: ({ code, message }) => reject(new NightloopError(code, message)) })
    })
  }

  return {
    client: {
      call(name, input) {
        const id = ++lastId
        return ask(id, { type: 'call', id, name, input })
      },
      subscribe(name, input, onEvent, onError) {
        const id = ++lastId
        begin(id, { type: 'subscribe', id, name, input }, { deliver: onEvent, fail: (failure) => onError?.(failure) })
        return () => {
          if (settle(id) && !closed) send({ type: 'unsubscribe', id })
        }
      },
    },
    async greet(self) {
      const hello = await ask<Hello>(HELLO_ID, { ...HELLO, engine: self })
      if (hello.protocol === PROTOCOL_VERSION) return hello
      const pid = hello.engine ? ` (process ${hello.engine.pid})` : ''
      throw new NightloopError(
        'conflict',
        `This is Nightloop ${version}, and it cannot work with the running engine, which is ${hello.version}${pid}. ` +
          'Quit that one once its loops have ended, or install the same version on both sides.',
      )
    },
    receive(raw) {
      const message = EngineMessage.safeParse(raw).data
      if (message?.type === 'hello') settle(HELLO_ID)?.deliver(message)
      else if (message?.type === 'result') settle(message.id)?.deliver(message.output)
      else if (message?.type === 'event') requests.get(message.id)?.deliver(message.event)
      else if (message?.type === 'error') settle(message.id)?.fail(message.failure)
    },
    close() {
      closed = true
      for (const id of [...requests.keys()]) settle(id)?.fail(DISCONNECTED)
    },
  }
}

/** Offers `client` over any transport. Names and input pass through unchecked: the dispatcher validates them. */
export function serveConnection(
  client: Client,
  send: (message: EngineMessage) => void,
  engine?: EngineProcess,
): Endpoint {
  const subscriptions = new Map<number, { stop?: () => void }>()
  let closed = false

  function end(id: number): void {
    const subscription = subscriptions.get(id)
    subscriptions.delete(id)
    subscription?.stop?.()
  }

  async function call(id: number, name: string, input: unknown): Promise<void> {
    try {
      const output = await client.call(name as CallName, input as never)
      if (!closed) send({ type: 'result', id, output })
    } catch (error) {
      if (!closed) send({ type: 'error', id, failure: failureOf(error) })
    }
  }

  function subscribe(id: number, name: string, input: unknown): void {
    end(id)
    const subscription: { stop?: () => void } = {}
    subscriptions.set(id, subscription)
    const isOpen = (): boolean => subscriptions.get(id) === subscription
    const onEvent = (event: unknown): void => {
      if (isOpen()) send({ type: 'event', id, event })
    }
    const onError = (failure: Failure): void => {
      if (!isOpen()) return
      end(id)
      send({ type: 'error', id, failure })
    }
    try {
      subscription.stop = client.subscribe(name as TopicName, input as never, onEvent, onError)
      // The first event may have been delivered, and answered by unsubscribing, before there was a way to stop.
      if (!isOpen()) subscription.stop()
    } catch (error) {
      onError(failureOf(error))
    }
  }

  return {
    receive(raw) {
      const message = closed ? undefined : ClientMessage.safeParse(raw).data
      if (message?.type === 'hello') send({ ...HELLO, engine })
      else if (message?.type === 'call') void call(message.id, message.name, message.input)
      else if (message?.type === 'subscribe') subscribe(message.id, message.name, message.input)
      else if (message?.type === 'unsubscribe') end(message.id)
    },
    close() {
      closed = true
      for (const id of [...subscriptions.keys()]) end(id)
    },
  }
}
