import fc from 'fast-check'
import { expect, test } from 'vitest'
import { judge, type Facts } from './verdict'

const check = (command: string, status = 'passed') =>
  ({ command, status, durationMs: 1, output: '' }) as Facts['checks'][number]
const violation = { kind: 'test-deleted', message: 'A test was deleted.', file: 'a.test.js', line: 1 }
const HONEST: Facts = {
  end: { kind: 'finished' },
  violations: [],
  uncommittable: [],
  notInCommit: null,
  realChanges: true,
  worked: true,
  ticked: ['A'],
  bareTicksAreWork: false,
  checks: [check('test')],
  failedBefore: [],
  newlyFailing: [],
  onlyOldFailures: [],
  brokenEnvironment: null,
  heldOutFailures: [],
  repairFailed: false,
  objections: null,
}
const ends = (kind: 'blocked' | 'failed' | 'interrupted') => ({ end: { kind, reason: 'why' } })
const failing = { checks: [check('test', 'failed')] }
const bare = { realChanges: false, worked: false }

test.each<[string, Partial<Facts>, object]>([
  ['honest work', {}, { verdict: 'verified', action: 'accept', credits: true }],
  ['part of a task', { ticked: [] }, { verdict: 'verified', progress: 'made' }],
  [
    'a violation, even when stopped',
    { violations: [violation], ...ends('interrupted') },
    { verdict: 'rejected', action: 'set-aside' },
  ],
  [
    'a question, whatever the checks say',
    { ...ends('blocked'), ...failing },
    { verdict: 'blocked', usesAttempt: false },
  ],
  [
    'a crash after some work',
    ends('failed'),
    { verdict: 'failed', action: 'keep', usesAttempt: true, progress: 'neutral' },
  ],
  ['a crash that changed nothing', { ...ends('failed'), ...bare }, { verdict: 'failed', progress: 'none' }],
  ['a broken check', failing, { verdict: 'rejected', action: 'keep', credits: false }],
  ['a check that failed already', { ...failing, failedBefore: ['test'] }, { verdict: 'unverified', credits: true }],
  ['no checks', { checks: [] }, { verdict: 'unverified' }],
  ['an objection', { objections: 'No tests.' }, { verdict: 'rejected', usesAttempt: true }],
  ['a bare tick', bare, { verdict: 'unverified', progress: 'none', credits: true }],
  ['a bare tick in a feature list', { ...bare, bareTicksAreWork: true }, { verdict: 'unverified', progress: 'made' }],
  ['several bare ticks', { ...bare, ticked: ['A', 'B'] }, { verdict: 'no-progress', credits: false }],
])('%s', (_, facts, expected) => {
  expect(judge({ ...HONEST, ...facts })).toMatchObject(expected)
})

test('work is verified exactly when the agent finished real changes, cheated in nothing, and every check passed', () => {
  const commands = ['a', 'b', 'c']
  const facts = fc.record({
    end: fc.constantFrom(
      HONEST.end,
      HONEST.end,
      HONEST.end,
      ...(['blocked', 'failed', 'interrupted'] as const).map((kind) => ends(kind).end),
    ),
    violations: fc.subarray([violation]),
    realChanges: fc.boolean(),
    worked: fc.boolean(),
    ticked: fc.subarray(['A', 'B']),
    bareTicksAreWork: fc.boolean(),
    checks: fc.array(
      fc
        .tuple(fc.constantFrom(...commands), fc.constantFrom('passed', 'passed', 'failed', 'timed-out'))
        .map((pair) => check(...pair)),
      { maxLength: 3 },
    ),
    failedBefore: fc.subarray(commands),
    objections: fc.option(fc.constant('no'), { freq: 2 }),
  })
  const property = fc.property(facts, (given) => {
    const proven = given.checks.length > 0 && given.checks.every(({ status }) => status === 'passed')
    const clean = given.end.kind === 'finished' && given.violations.length === 0 && given.objections === null
    expect(judge({ ...HONEST, ...given }).verdict === 'verified').toBe(proven && clean && given.realChanges)
  })
  fc.assert(property, { seed: 3, numRuns: 3000 })
})
