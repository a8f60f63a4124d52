import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Watchdog } from './watchdog'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

test('it barks once, a full limit after it was last fed', () => {
  const bark = vi.fn()
  const dog = new Watchdog(60_000, bark)
  vi.advanceTimersByTime(59_000)
  dog.feed()
  vi.advanceTimersByTime(59_000)
  expect(bark).not.toHaveBeenCalled()
  vi.advanceTimersByTime(600_000)
  expect(bark).toHaveBeenCalledOnce()
})

test('two hours asleep do not count, even on a clock that ran meanwhile', () => {
  const bark = vi.fn()
  new Watchdog(60_000, bark)
  const awake = performance.now.bind(performance)
  vi.spyOn(performance, 'now').mockImplementation(() => awake() + 7_200_000)
  vi.advanceTimersByTime(50_000)
  expect(bark).not.toHaveBeenCalled()
  vi.advanceTimersByTime(10_000)
  expect(bark).toHaveBeenCalledOnce()
})
