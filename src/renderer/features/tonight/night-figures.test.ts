import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY_MS, SECOND_MS } from '@shared/format'
import { countRejections, estimateMsLeft } from './night-figures'
import { timeAxis } from './time-axis'

const repo = (open: number, msPerTask: number | null, run: object | null = { lanes: [] }) =>
  ({ done: 1, total: 1 + open, msPerTask, run }) as never

test('time left follows the pace, the slots and the longest plan', () => {
  expect(estimateMsLeft([repo(3, null)], 3)).toBeNull()
  expect(estimateMsLeft([repo(3, 10, null)], 3)).toBeNull()
  expect(estimateMsLeft([repo(4, 10), repo(2, 10)], 1)).toBe(60)
  expect(estimateMsLeft([repo(4, 10), repo(2, 10)], 8)).toBe(40)
  expect(estimateMsLeft([repo(4, 10, { lanes: [{}, {}] })], 8)).toBe(20)
  expect(estimateMsLeft([repo(9, 30, null), repo(2, null)], 1)).toBe(60)
})

test('a rejection is made good only by a later verified attempt at the same task', () => {
  const row = (repoId: string, iteration: number, verdict: string) =>
    ({ repoId, iteration, verdict, taskId: 'T', credited: ['T'] }) as never
  const rows = [
    row('a', 1, 'rejected'),
    row('a', 2, 'verified'),
    row('a', 3, 'rejected'),
    row('b', 1, 'rejected'),
    row('b', 2, 'unverified'),
  ]
  expect(countRejections(rows)).toEqual({ rejected: 3, passedLater: 1 })
})

test('a night of any length gets a few ticks, all on the axis', () => {
  const property = fc.property(fc.integer({ min: 1.7e12, max: 1.9e12 }), fc.nat(20 * DAY_MS), (from, length) => {
    const { ticks, percentAt } = timeAxis(from, from + length)
    expect(ticks.length).toBeGreaterThan(0)
    expect(ticks.length).toBeLessThanOrEqual(7)
    expect(ticks.every((at) => at >= from && at % (5 * SECOND_MS) === 0 && percentAt(at) < 100)).toBe(true)
    expect(percentAt(from + length)).toBeLessThan(100)
  })
  fc.assert(property, { seed: 1 })
})
