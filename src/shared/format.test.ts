import { expect, test } from 'vitest'
import { formatAgo, formatDuration, formatTime, formatTokens, formatUsage, formatUsd } from './format'

test.each([
  [0, '0 s'],
  [-5, '0 s'],
  [6_149, '6.1 s'],
  [59_999, '59 s'],
  [60_000, '1 min'],
  [134_000, '2 min 14 s'],
  [3_599_999, '59 min 59 s'],
  [11_400_000, '3 h 10 min'],
  [90_000_000, '1 d 1 h'],
])('%d ms reads as %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text)
})

test('times are local, and name the day and the year only when those differ', () => {
  const now = new Date(2026, 11, 25, 8, 0).getTime()
  expect(formatTime(new Date(2026, 11, 25, 0, 5).toISOString(), now)).toBe('00:05')
  expect(formatTime(new Date(2026, 11, 24, 22, 30).toISOString(), now)).toBe('24 Dec 22:30')
  expect(formatTime(new Date(2025, 11, 25, 22, 30).toISOString(), now)).toBe('25 Dec 2025 22:30')
  expect([now + 500, now - 12_900, now - 395_000].map((at) => formatAgo(at, now))).toEqual([
    'just now',
    '12 s ago',
    '6 min ago',
  ])
})

test('what was not reported is unknown, and what was spent is never zero', () => {
  expect([null, 0, 0.001, 1234.5].map(formatUsd)).toEqual(['unknown', '$0.00', '<$0.01', '$1,234.50'])
  expect([null, 1, 212_400, 999_999].map(formatTokens)).toEqual(['unknown', '1 token', '212k tokens', '1M tokens'])
  expect(formatUsage({ costUsd: null, tokens: 1_200_000 })).toBe('1.2M tokens')
  expect(formatUsage({ costUsd: null, tokens: null })).toBe('unknown')
})
