import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { HOPELESS_BYTES, LAGGING_BYTES, servePeer } from './peer'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

function watch(name) {
  const listeners = new Set()
  const engine = {
    subscribe(_name, _input, onEvent) {
      listeners.add(onEvent)
      onEvent('snapshot')
      return () => listeners.delete(onEvent)
    },
  }
  const events = []
  const peer = {
    backlog: 0,
    send: (text) => events.push(JSON.parse(text).event),
    backlogBytes: () => peer.backlog,
    disconnect: vi.fn(),
  }
  const endpoint = servePeer(engine, peer)
  endpoint.receive({ type: 'subscribe', id: 1, name, input: {} })
  return { peer, events, endpoint, listeners, emit: (event) => listeners.forEach((listener) => listener(event)) }
}

it("drops a lagging viewer's output, and sends a fresh snapshot once it has caught up", () => {
  const { peer, events, emit, listeners } = watch('terminal')
  emit('seen')
  peer.backlog = LAGGING_BYTES + 1
  emit('dropped')
  vi.advanceTimersByTime(10_000)
  peer.backlog = 0
  emit('also dropped, since it would follow a gap')
  vi.advanceTimersByTime(10_000)
  emit('seen again')
  expect(events).toEqual(['snapshot', 'seen', 'snapshot', 'seen again'])
  expect(listeners.size).toBe(1)
})

it('leaves nothing behind when a lagging viewer goes', () => {
  const { peer, emit, endpoint, listeners } = watch('terminal')
  peer.backlog = LAGGING_BYTES + 1
  emit('dropped')
  endpoint.close()
  expect([listeners.size, vi.getTimerCount()]).toEqual([0, 0])
})

it("never drops a run's events, and cuts off a peer that takes none", () => {
  const { peer, events, emit } = watch('runs.attend')
  peer.backlog = LAGGING_BYTES + 1
  emit('kept')
  expect(peer.disconnect).not.toHaveBeenCalled()
  peer.backlog = HOPELESS_BYTES + 1
  emit('too late')
  expect(events).toEqual(['snapshot', 'kept'])
  expect(peer.disconnect).toHaveBeenCalled()
})
