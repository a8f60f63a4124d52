import type { Client, TopicEvent, TopicInput, TopicName } from '@shared/contract'
import { createConnection, type Connection } from '@shared/contract/connection'
import type { DesktopBridge } from '@shared/desktop-bridge'
import type { Failure } from '@shared/errors'
import { desktop } from './bridge'
import { useOutage } from './outage'
import { storedToken } from './token'

const RETRY_MS = 1000

let current: Connection | null = null

function overBridge(bridge: DesktopBridge): Connection {
  const connection = createConnection((message) => bridge.send(message))
  bridge.onMessage((message) => connection.receive(message))
  return connection
}

/** A browser does not tell why a WebSocket failed. If the page itself can be had, it was the token. */
async function noteRefusal(): Promise<void> {
  const response = await fetch(location.origin, { method: 'HEAD', cache: 'no-store' }).catch(() => null)
  if (useOutage.getState().failure) useOutage.setState({ isRefused: response?.ok ?? false })
}

function overWebSocket(): Connection {
  const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/api`, `nightloop.${storedToken()}`)
  const opened = new Promise((resolve) => socket.addEventListener('open', resolve))
  const connection = createConnection((message) => void opened.then(() => socket.send(JSON.stringify(message))))
  socket.addEventListener('message', (event: MessageEvent<string>) => connection.receive(JSON.parse(event.data)))
  let wasOpen = false
  void opened.then(() => (wasOpen = true))
  socket.addEventListener('close', () => {
    if (!wasOpen) void noteRefusal()
    current = null
    connection.close()
  })
  return connection
}

/** A lost connection is replaced when it is next needed. */
export function connection(): Connection {
  return (current ??= desktop ? overBridge(desktop) : overWebSocket())
}

/** The engine. A subscription made here ends with its connection, which suits one that starts something. */
export const client: Client = {
  call: (name, input) => connection().client.call(name, input),
  subscribe: (name, input, onEvent, onError) => connection().client.subscribe(name, input, onEvent, onError),
}

/** Subscribes, and subscribes again whenever the connection is lost. `onError` hears of each loss too. */
export function follow<N extends TopicName>(
  name: N,
  input: TopicInput<N>,
  onEvent: (event: TopicEvent<N>) => void,
  onError?: (failure: Failure) => void,
): () => void {
  let stop: () => void
  const subscribe = (): void => {
    stop = client.subscribe(name, input, onEvent, (failure) => {
      if (failure.code === 'disconnected') {
        const retry = setTimeout(subscribe, RETRY_MS)
        stop = () => clearTimeout(retry)
      }
      onError?.(failure)
    })
  }
  subscribe()
  return () => stop()
}
