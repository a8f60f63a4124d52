import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { HOUR_MS } from '@shared/format'
import { DEFAULT_GLOBAL_SETTINGS, type GlobalSettings } from '@shared/model/settings'
import { Fleet } from './fleet'

beforeEach(() => void vi.useFakeTimers({ now: new Date(2026, 5, 1, 23, 0) }))
afterEach(() => void vi.useRealTimers())

function setUp(settings: Partial<GlobalSettings> = {}) {
  const spent = { tokens: 0, costUsd: 0 }
  const heard: string[] = []
  const fleet = new Fleet({
    settings: () => ({ ...DEFAULT_GLOBAL_SETTINGS, ...settings }),
    spent: () => spent,
    gates: { load: () => null, save: () => {} },
  })
  const join = (name: string, agents = ['claude'], priority = 0) =>
    fleet.enqueue({
      priority,
      runStartedAt: Date.now(),
      chain: agents.map((agent) => ({ agent: agent as 'claude', notBefore: 0 })),
      onAdmit: (choice) => heard.push(`${name} runs ${agents[choice]}`),
      onWait: (reason) => heard.push(`${name} waits: ${reason}`),
      onRefuse: (message) => heard.push(`${name} is refused: ${message}`),
    })
  const after = (ms = 1) => (vi.advanceTimersByTime(ms), heard.splice(0))
  return { fleet, spent, join, after }
}

test('the limit holds, a higher priority goes first, and equals take turns', () => {
  const { join, after } = setUp({ concurrency: 1 })
  const leaveA = join('a')
  expect(after()).toEqual(['a runs claude'])
  join('b')
  const leaveUrgent = join('urgent', undefined, 5)
  expect(after()).toEqual(['urgent waits: queue', 'b waits: queue'])
  leaveA()
  join('a')
  expect(after()).toEqual(['urgent runs claude', 'a waits: queue'])
  leaveUrgent()
  expect(after()).toEqual(['b runs claude'])
})

test('a usage limit moves loops to their fallback or holds them, and they come back one by one', () => {
  const { fleet, join, after } = setUp({ staggerMs: 60_000, concurrency: 9 })
  fleet.setGate('claude', { limitUntil: Date.now() + HOUR_MS })
  join('a')
  join('b')
  join('c', ['claude', 'codex'])
  expect(after()).toEqual(['a waits: limit', 'b waits: limit', 'c runs codex'])
  expect(after(HOUR_MS + 10)).toEqual(['a runs claude', 'b waits: limit'])
  expect(after(60_000)).toEqual(['b runs claude'])
  join('c', ['claude', 'codex'])
  expect(after()).toEqual(['c runs claude'])
})

test('a wait ends on time when the machine slept through it', () => {
  const { fleet, join, after } = setUp()
  fleet.setGate('claude', { limitUntil: Date.now() + 2 * HOUR_MS })
  join('a')
  after()
  vi.setSystemTime(Date.now() + 2 * HOUR_MS)
  expect(after(21_000)).toEqual(['a runs claude'])
})

test.each([
  [0.71, 'a waits: reserve'],
  [0.69, 'a runs claude'],
])('with a reserve of 30%% and %d used, %s', (used, expected) => {
  const { fleet, join, after } = setUp({ quotaReservePercent: 30 })
  fleet.setGate('claude', { quota: { used, resetsAt: null, until: Date.now() + HOUR_MS } })
  join('a')
  expect(after()).toEqual([expected])
})

test('the shared budget and the deadline turn away even a run that is waiting', () => {
  const { fleet, spent, join, after } = setUp({ maxCostUsd: 5, until: '06:30' })
  fleet.setGate('claude', { loginLost: true })
  join('a')
  expect(after(7 * HOUR_MS)).toEqual(['a waits: login'])
  expect(after(HOUR_MS)).toEqual([expect.stringMatching(/^a is refused: .*06:30/)])
  spent.costUsd = 5
  join('b', ['codex'])
  expect(after()).toEqual([expect.stringMatching(/^b is refused: .*\$5/)])
})
