import { coalesced, type Channel } from '@main/engine'
import { onUnsubscribe } from '../handler-types'

/** At most ten updates a second, however fast things change. */
const UPDATE_MS = 100

/** Sends a snapshot now, and a new one after each burst of changes. */
export function follow(changes: Channel, signal: AbortSignal, send: () => void): void {
  const sendSoon = coalesced(UPDATE_MS, send)
  onUnsubscribe(signal, changes.listen(sendSoon))
  onUnsubscribe(signal, () => sendSoon.cancel())
  send()
}
