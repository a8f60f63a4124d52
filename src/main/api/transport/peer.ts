import type { Client, TopicName } from '@shared/contract'
import { type Endpoint, serveConnection } from '@shared/contract/connection'
import type { EngineProcess } from '@shared/contract/wire'

/** Past this backlog a viewer's events are dropped until it has caught up. */
export const LAGGING_BYTES = 4 * 1024 * 1024
/** Past this one it is cut off, since what remains cannot be dropped unnoticed. */
export const HOPELESS_BYTES = 64 * 1024 * 1024
const CATCH_UP_POLL_MS = 100

/** The topics whose first event makes up for any number of missed ones. */
const RESYNCABLE: TopicName[] = ['terminal', 'overview', 'board']

/** The far end of a socket. */
export interface Peer {
  send(text: string): void
  /** How much has been sent and not yet taken. */
  backlogBytes(): number
  disconnect(): void
}

/** Offers `client` to a peer that may read slowly or not at all. The engine never waits for it. */
export function servePeer(client: Client, peer: Peer, engine?: EngineProcess): Endpoint {
  return serveConnection(
    resyncing(client, peer),
    (message) => (peer.backlogBytes() > HOPELESS_BYTES ? peer.disconnect() : peer.send(JSON.stringify(message))),
    engine,
  )
}

function resyncing(client: Client, peer: Peer): Client {
  return {
    call: (name, input) => client.call(name, input),
    subscribe(name, input, onEvent, onError) {
      if (!RESYNCABLE.includes(name)) return client.subscribe(name, input, onEvent, onError)
      let catchingUp: NodeJS.Timeout | undefined

      const forward: typeof onEvent = (event) => {
        if (catchingUp) return
        if (peer.backlogBytes() > LAGGING_BYTES) catchingUp = setInterval(resync, CATCH_UP_POLL_MS)
        else onEvent(event)
      }
      let unsubscribe = client.subscribe(name, input, forward, onError)

      function resync(): void {
        if (peer.backlogBytes() > LAGGING_BYTES / 4) return
        stop()
        unsubscribe = client.subscribe(name, input, forward, onError)
      }
      function stop(): void {
        unsubscribe()
        clearInterval(catchingUp)
        catchingUp = undefined
      }
      return stop
    },
  }
}
