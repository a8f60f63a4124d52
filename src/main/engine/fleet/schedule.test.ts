import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { nextClockTime } from './clock'
import { upcomingWindow } from '@shared/schedule'
import { watchForSleep } from './sleep-watch'

beforeEach(() => void vi.stubEnv('TZ', 'Europe/Berlin'))
afterEach(() => {
  vi.unstubAllEnvs()
  vi.useRealTimers()
})

const EVERY_DAY = [0, 1, 2, 3, 4, 5, 6]
const windowAt = (days: number[], from: string, to: string, now: string) =>
  Object.values(upcomingWindow({ days, from, to }, Date.parse(now))).map((at) =>
    new Date(at).toISOString().slice(0, 16),
  )

test('a weeknight window runs into the next morning, and skips the weekend', () => {
  const weeknights = [[1, 2, 3, 4, 5], '23:00', '06:30'] as const
  expect(windowAt(...weeknights, '2026-06-06T03:00+02:00')).toEqual(['2026-06-05T21:00', '2026-06-06T04:30'])
  expect(windowAt(...weeknights, '2026-06-06T06:30+02:00')).toEqual(['2026-06-08T21:00', '2026-06-09T04:30'])
})

test('it keeps to the wall clock when the clocks change', () => {
  expect(windowAt(EVERY_DAY, '23:00', '06:30', '2026-03-28T12:00Z')).toEqual(['2026-03-28T22:00', '2026-03-29T04:30'])
  expect(windowAt(EVERY_DAY, '23:00', '06:30', '2026-10-24T12:00Z')).toEqual(['2026-10-24T21:00', '2026-10-25T05:30'])
  expect(windowAt(EVERY_DAY, '02:30', '06:00', '2026-03-28T12:00Z')).toEqual(['2026-03-29T01:30', '2026-03-29T04:00'])
  expect(nextClockTime('06:30', Date.parse('2026-03-28T23:00+01:00'))).toBe(Date.parse('2026-03-29T06:30+02:00'))
})

test('every schedule has a window that is still to close, on one of its days, and windows never overlap', () => {
  const time = fc
    .tuple(fc.nat(23), fc.constantFrom('00', '30'))
    .map(([hour, minute]) => `${String(hour).padStart(2, '0')}:${minute}`)
  const schedule = fc.record({ days: fc.subarray(EVERY_DAY, { minLength: 1 }), from: time, to: time })
  const moment = fc.integer({ min: Date.parse('2026-03-20'), max: Date.parse('2026-11-01') })
  const property = fc.property(schedule, moment, (given, now) => {
    const { opensAt, closesAt } = upcomingWindow(given, now)
    expect(closesAt).toBeGreaterThan(Math.max(now, opensAt))
    expect(given.days).toContain(new Date(opensAt).getDay())
    expect(upcomingWindow(given, closesAt).opensAt).toBeGreaterThanOrEqual(closesAt)
  })
  fc.assert(property, { seed: 5, numRuns: 500 })
})

test('sleep is reported once, with its length', () => {
  vi.useFakeTimers({ now: 0 })
  const onWake = vi.fn()
  const stop = watchForSleep(onWake)
  vi.advanceTimersByTime(60_000)
  vi.setSystemTime(60_000 + 7_200_000)
  vi.advanceTimersByTime(60_000)
  stop()
  expect(onWake.mock.calls).toEqual([[60_000, 7_265_000]])
})
