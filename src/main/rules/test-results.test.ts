import fc from 'fast-check'
import { expect, test } from 'vitest'
import { TestStatus } from '@shared/model/test-results'
import { failsAlike, hasOnlyOldFailures, ignoredFailures, isBetter, isWorse, type CheckRun } from './test-results'

const run = (
  tests: Record<string, TestStatus>,
  output = '',
  red = Object.values(tests).includes('failed'),
): CheckRun => ({
  result: { command: 'test', status: red ? 'failed' : 'passed', durationMs: 1, output },
  tests: Object.entries(tests).map(([name, status]) => ({ file: 'a', name, status, output })),
})

test('a test that passed and now fails is never excused, and an unchanged suite is neither worse nor better', () => {
  const suite = fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd'), fc.constantFrom(...TestStatus.options))
  const property = fc.property(suite, suite, (old, now) => {
    const [before, after] = [run({ ...old, z: 'passed' }), run({ ...now, z: 'failed' })]
    expect([isWorse(before, after), hasOnlyOldFailures(before, after)]).toEqual([true, false])
    expect([isWorse(before, before), isBetter(before, before)]).toEqual([false, false])
  })
  fc.assert(property, { seed: 5 })
})

test('a red suite that no longer compiles is worse', () => {
  expect(isWorse(run({ a: 'passed', b: 'failed' }), run({}, 'error', true))).toBe(true)
})

test('failures that a load error was hiding are neither new nor excused', () => {
  const [before, after] = [run({ '': 'failed' }), run({ a: 'passed', b: 'failed' })]
  expect([isWorse(before, after), hasOnlyOldFailures(before, after), isBetter(before, after)]).toEqual([
    false,
    false,
    true,
  ])
})

test('only the same failure on the old code points at the environment', () => {
  const [before, down] = [run({ a: 'passed' }), (port: number) => run({ a: 'failed' }, `ECONNREFUSED :${port}`)]
  expect(failsAlike(before, down(1), down(2))).toBe(true)
  expect(failsAlike(before, down(1), run({ a: 'failed' }, 'Cannot find module'))).toBe(false)
  expect(failsAlike(before, down(1), before)).toBe(false)
})

test('a check may not begin to pass over a failing test, unless it tried the test again', () => {
  const [red, green] = [run({ a: 'failed' }), run({ a: 'failed' }, '', false)]
  expect(ignoredFailures(red, green)).toHaveLength(1)
  expect(ignoredFailures(green, green)).toEqual([])
  expect(ignoredFailures(red, run({ a: 'failed', 'a (2)': 'passed' }, '', false))).toEqual([])
})
