import { afterEach, expect, test, vi } from 'vitest'
import { startHeartbeat } from './heartbeat'

afterEach(() => void vi.useRealTimers())

test('viewers hear of output once a second at most, and an agent shows as silent until it prints again', () => {
  vi.useFakeTimers()
  const [send, show] = [vi.fn(), vi.fn()]
  const current = { lastOutputAt: '' }
  const heartbeat = startHeartbeat({
    settings: { idleTimeoutMs: 900_000 },
    checkout: { services: { changes: { send } } },
    current,
    show,
  } as never)
  for (let count = 0; count < 100; count++) heartbeat.beat(new Date())
  expect(current.lastOutputAt).toBe(new Date().toISOString())
  vi.advanceTimersByTime(59_000)
  expect([send.mock.calls.length, show.mock.calls]).toEqual([1, []])
  vi.advanceTimersByTime(60_000)
  heartbeat.beat(new Date())
  heartbeat.stop()
  expect(show.mock.calls).toEqual([['Silent'], ['Working']])
})
