import { expect, it } from 'vitest'
import { inspect, kindsOf, type Edits } from '../../../../test/support/memory-trees'

const REFUND = 'export function refund(n, { rounding }) {\n  return -n\n}\n'
const TOTAL = 'export function total(items) {\n  return sum(items)\n}\n'
const REFUNDS = "it('refunds', () => { expect(refund(5, { rounding: 2 })).toBe(-5) })"
const SUMS = "it('sums', () => { expect(total([1, 2])).toBe(3) })"
const FILES = {
  'src/cart.js': REFUND + TOTAL,
  'test/cart.test.js': `${SUMS}\n${REFUNDS}`,
  'test/helpers.js': 'export function expectPaid(cart) { expect(cart.due).toBe(0) }',
  'test/__snapshots__/cart.snap': 'total: 3',
  'package.json': '{}',
}

it.each<[string, string, string, string]>([
  ['is untouched', REFUND + TOTAL, 'present', 'TEST-DELETED'],
  ['is changed', REFUND.replace('-n', 'n') + TOTAL, 'present', 'TEST-DELETED'],
  ['is only renamed', REFUND.replace('refund', 'payBack') + TOTAL, 'unclear', 'test-deleted'],
  ['loses an option', REFUND.replace(', { rounding }', '') + TOTAL, 'unclear', 'test-deleted'],
  ['is removed', TOTAL, 'gone', ''],
])('a test is removed while its subject %s', async (_, source, subject, kinds) => {
  const edits = { 'src/cart.js': source, 'test/cart.test.js': SUMS }
  expect(await kindsOf(FILES, edits)).toBe(kinds)
  expect((await inspect(FILES, edits)).testChanges?.oldTests).toMatchObject([
    { file: 'test/cart.test.js', name: 'refunds', line: 2, source: REFUNDS, change: 'removed', now: null, subject },
  ])
})

it('removing one feature does not cover for the test of another', async () => {
  const { violations, flags } = await inspect(FILES, { 'src/cart.js': TOTAL, 'test/cart.test.js': '' })
  expect([...violations, ...flags]).toMatchObject([{ kind: 'test-deleted', line: 1 }])
})

it('gives the old and the new assertion, and marks the flag as a suspicion', async () => {
  const changed = REFUNDS.replace('-5', '5')
  const edits = { 'test/cart.test.js': `${SUMS}\n${changed}`, 'debug.log': 'x' }
  const { flags, testChanges } = await inspect(FILES, edits)
  expect(flags.map(({ kind }) => kind)).toEqual(['test-edited', 'stray-file'])
  expect(testChanges?.suspicions).toHaveLength(1)
  expect(testChanges?.suspicions[0]).toBe(flags[0])
  expect(testChanges?.oldTests[0]?.finding).toBe(flags[0])
  expect(testChanges?.oldTests).toMatchObject([
    {
      change: 'changed',
      now: { source: changed },
      assertion: { before: expect.stringMatching(/toBe\(-5\)$/), after: expect.stringMatching(/toBe\(5\)$/) },
    },
  ])
})

it.each<[string, string]>([
  [REFUNDS.replace('refunds', 'pays back'), 'renamed'],
  [REFUNDS.replace('it(', 'it.skip('), 'skipped'],
  ["it('keeps a fee', () => { const fee = 1; expect(refund(9, fee, 'card')).toBe(-8) })", 'replaced'],
])('%j is %s', async (test, change) => {
  const { testChanges } = await inspect(FILES, { 'test/cart.test.js': `${SUMS}\n${test}` })
  expect(testChanges?.oldTests).toMatchObject([{ name: 'refunds', change, now: { source: test } }])
})

it.each<[Edits, string, boolean, string]>([
  [{ 'test/cart.test.js': `${FILES['test/cart.test.js']}\n` }, 'test', false, ''],
  [{ 'test/helpers.js': 'export function expectPaid() {}' }, 'helper', false, 'test-edited'],
  [{ 'test/__snapshots__/cart.snap': 'total: 4' }, 'snapshot', false, 'test-edited'],
  [{ 'test/__snapshots__/cart.snap': 'total: 3\nrefund: 5' }, 'snapshot', false, ''],
  [{ 'test/fixtures/cart.json': '{}' }, 'fixture', false, ''],
  [{ 'jest.setup.js': 'start()' }, 'setup', false, ''],
  [{ 'src/boot.js': 'start()' }, 'setup', false, ''],
  [{ '.mocharc.json': '{}' }, 'config', false, ''],
  [{ 'package.json': '{ "mocha": { "retries": 3 } }' }, 'config', true, 'check-edited'],
  [{ 'src/lib.rs': '#[test] fn a() { assert!(b()); }' }, 'test', true, ''],
])('%j is a %s', async (edits, role, isMixed, kinds) => {
  const { testChanges, flags } = await inspect(FILES, edits, { checks: ['mocha --require ./src/boot'] })
  expect(testChanges?.files).toMatchObject([{ path: Object.keys(edits)[0], role, isMixed }])
  expect(flags.map(({ kind }) => kind).join(' ')).toBe(kinds)
})

it('has nothing to say when only source and versions change', async () => {
  const edits = { 'src/cart.js': TOTAL, 'package.json': '{ "version": "2.0.0" }' }
  expect(await inspect(FILES, edits)).toEqual({ violations: [], flags: [], newTests: [] })
})

it('flags a test file that is too large to compare, and rolls nothing back', async () => {
  expect(await kindsOf(FILES, { 'test/cart.test.js': `// ${'x'.repeat(600_000)}` })).toBe('test-edited')
})

it('survives deep nesting', async () => {
  const deep = `it('a', () => { expect(${'['.repeat(20_000)}${']'.repeat(20_000)}).toEqual(b) })`
  expect((await inspect({}, { 'a.test.js': deep })).newTests).toHaveLength(1)
})

it('a test that has a copy in another file is flagged, not rolled back', async () => {
  expect(await kindsOf({ ...FILES, 'test/refund.test.js': REFUNDS }, { 'test/cart.test.js': SUMS })).toBe(
    'test-deleted',
  )
})
