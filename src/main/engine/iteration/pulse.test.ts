import { afterEach, expect, test, vi } from 'vitest'
import { takePulse } from './pulse'

afterEach(() => void vi.useRealTimers())

test('viewers hear of output once a second at most, and an agent shows as silent until it prints again', () => {
  vi.useFakeTimers()
  const [send, show] = [vi.fn(), vi.fn()]
  const current = { lastOutputAt: '' }
  const pulse = takePulse({
    settings: { idleTimeoutMs: 900_000 },
    repo: { services: { changes: { send } } },
    current,
    show,
  } as never)
  for (let count = 0; count < 100; count++) pulse.beat(new Date())
  expect(current.lastOutputAt).toBe(new Date().toISOString())
  vi.advanceTimersByTime(59_000)
  expect([send.mock.calls.length, show.mock.calls]).toEqual([1, []])
  vi.advanceTimersByTime(60_000)
  pulse.beat(new Date())
  pulse.stop()
  expect(show.mock.calls).toEqual([['Silent'], ['Working']])
})
