import fc from 'fast-check'
import { expect, test } from 'vitest'
import { RepoSettings } from '@shared/model/settings'
import { CLOCK, DOLLARS, LINES, MINUTES, NUMBER, read, SECONDS, TOKENS, WORDS } from './codecs'

const { shape } = RepoSettings

test.each([
  [' $40 ', DOLLARS, 'maxCostUsd', 40],
  ['1,250.50', DOLLARS, 'maxCostUsd', 1250.5],
  ['', DOLLARS, 'maxCostUsd', null],
  ['1.5M', TOKENS, 'maxTokens', 1_500_000],
  ['500 k', TOKENS, 'maxTokens', 500_000],
  ['１２', NUMBER, 'maxAttempts', 12],
  ['.5', MINUTES, 'timeoutMs', 30_000],
  ['6:30', CLOCK, 'until', '06:30'],
  ['0630', CLOCK, 'until', '06:30'],
  ['12 am', CLOCK, 'until', '00:00'],
  ['11.15PM', CLOCK, 'until', '23:15'],
  ['a.test, b.test\r\nc.test\n', WORDS, 'allowHosts', ['a.test', 'b.test', 'c.test']],
  ['npm test\r\n\r\n make lint ', LINES, 'checks', ['npm test', 'make lint']],
] as const)('%j is understood', (text, codec, key, value) => {
  expect(read(text, codec, shape[key])).toEqual({ value })
})

test.each([
  ['2,5', DOLLARS, 'maxCostUsd', 'Use a point for decimals, such as 2.5.'],
  ['0,500', DOLLARS, 'maxCostUsd', 'Use a point for decimals, such as 2.5.'],
  ['0', DOLLARS, 'maxCostUsd', 'Use more than 0.'],
  ['0', MINUTES, 'timeoutMs', 'Use more than 0.'],
  ['1e3', NUMBER, 'maxAttempts', 'Type a number.'],
  ['1.5', NUMBER, 'maxAttempts', 'Use a whole number.'],
  ['', NUMBER, 'maxAttempts', 'This cannot be empty.'],
  ['101', NUMBER, 'priority', 'Use at most 100.'],
  ['25:00', CLOCK, 'until', 'Use HH:MM, such as 06:30.'],
  ['13 pm', CLOCK, 'until', 'Type a time of day, such as 06:30.'],
  ['KEY=secret', WORDS, 'env', 'Give the name of a variable, without a value.'],
] as const)('%j is refused with what to type', (text, codec, key, error) => {
  expect(read(text, codec, shape[key])).toEqual({ error })
})

test('a duration reads back as it was shown', () => {
  const durations = fc.integer({ min: 1, max: 2 ** 31 - 1 })
  const property = fc.property(durations, fc.constantFrom(MINUTES, SECONDS), (value, codec) => {
    expect(read(codec.format(value), codec, shape.timeoutMs)).toEqual({ value })
  })
  fc.assert(property, { seed: 1 })
})
