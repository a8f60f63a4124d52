import fc from 'fast-check'
import { expect, it } from 'vitest'
import { GLOBAL_SETTINGS } from './global-settings'
import { REPO_SETTINGS } from './repo-settings'
import { duration } from './value-kinds'

const named = (name) => [...REPO_SETTINGS, ...GLOBAL_SETTINGS].find((setting) => setting.name === name)
const parse = (name, ...typed) => named(name).parse(typed, name)

it.each([
  ['timeout', '90s', 90_000],
  ['timeout', '1h30m', 5_400_000],
  ['timeout', '1.5H', 5_400_000],
  ['timeout', '250ms', 250],
  ['agent', 'Codex', 'codex'],
  ['max-cost', '$2.50', 2.5],
  ['max-tokens', '1.5M', 1_500_000],
  ['max-subagents', '0', 0],
  ['until', '6:30', '06:30'],
  ['worktree', 'false', false],
  ['fallback', 'opencode:ollama/qwen:7b', [{ agent: 'opencode', model: 'ollama/qwen:7b' }]],
  ['schedule', 'fri-mon, wed 22:00-6:30', { days: [0, 1, 3, 5, 6], from: '22:00', to: '06:30' }],
  ['webhook', 'https://example.com/?a=b', [{ kind: 'json', url: 'https://example.com/?a=b' }]],
])('reads %s %s', (name, typed, value) => {
  expect(parse(name, typed)).toEqual(value)
})

it.each([
  ['max-iterations', '0', 'at least 1'],
  ['max-iterations', '', 'whole number'],
  ['max-iterations', '1e3', 'whole number'],
  ['max-iterations', '5x', 'whole number'],
  ['max-cost', '0', 'more than 0'],
  ['max-cost', '1,50', 'such as 2.50'],
  ['max-tokens', '1.000', 'such as 500000'],
  ['timeout', '15', 'with its unit'],
  ['timeout', '-5m', 'with its unit'],
  ['timeout', '99d', 'at most 24d'],
  ['until', '24:00', 'HH:MM'],
  ['sandbox', 'docker', 'builtin, sbx, container, none'],
  ['check', ' ', 'some text'],
])('refuses %s "%s" and says what to use', (name, typed, fix) => {
  expect(() => parse(name, typed)).toThrow(fix)
})

it('repeats no secret', () => {
  expect(() => parse('env', 'API_KEY=hunter2')).toThrow('env cannot be “API_KEY=…”: give the name of a variable')
  expect(named('webhook').format(parse('webhook', 'slack=https://example.com/hunter2'))).toEqual([
    'slack=https://example.com/…',
  ])
})

it('reads back every default as it shows it', () => {
  for (const setting of [...REPO_SETTINGS, ...GLOBAL_SETTINGS].filter(({ defaultValue }) => defaultValue !== null)) {
    expect(setting.parse(setting.format(setting.defaultValue), setting.name)).toEqual(setting.defaultValue)
  }
})

it('reads back any duration as it shows it', () => {
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(1, 1000, 60_000), (count, unit) => {
      expect(duration.parse(duration.format(count * unit))).toBe(count * unit)
    }),
    { seed: 1 },
  )
})
