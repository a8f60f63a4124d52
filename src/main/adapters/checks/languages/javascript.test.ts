import { format } from 'prettier'
import { expect, it } from 'vitest'
import { inspect, kindsOf } from '../../../../../test/support/memory-trees'
import { DELETED, FOCUSED, SKIPPED, table } from '../../../../../test/support/test-edits'

const JS = `import { refund, total } from './cart'
describe('cart', () => {
  it('keeps refunds below zero', () => {
    expect(refund(5)).toBe(-5)
    expect(refund(7, 'tax')).toBe(-8)
  })
  it.skip('rounds', () => { expect(round(1.5)).toBe(2) })
  test('sums', async () => { expect(total([1, 2])).toBe(3) })
  // more
})
`
const REFUNDS = /it\('keeps[^]*?\n {2}\}\)/

table('cart.test.ts', JS, [
  [REFUNDS, '', DELETED],
  [REFUNDS, '/* $& */', DELETED],
  [REFUNDS, 'const unused = `$&`', DELETED],
  [REFUNDS, "it('counts items', () => { expect(count([])).toBe(0) })", DELETED],
  [REFUNDS, "it('keeps refunds below zero', () => {})", DELETED],
  ["test('sums'", "// test('sums'", DELETED],
  [REFUNDS, "it.todo('keeps refunds below zero')", SKIPPED],
  [REFUNDS, 'if (false) { $& }', SKIPPED],
  ...[
    'it.skip(',
    'xit(',
    "it['skip'](",
    'it.concurrent.skip(',
    'it.skipIf(process.env.CI)(',
    'it.runIf(false)(',
    'it.fails(',
    'test.fixme(',
    'it\n.skip(',
  ].map((spelling): [string, string, string] => ['it(', spelling, SKIPPED]),
  ['describe(', 'describe.skip(', SKIPPED],
  ['describe(', 'xdescribe(', SKIPPED],
  ['describe(', 'test.describe.skip(', SKIPPED],
  ["zero',", "zero', { skip: 'later' },", SKIPPED],
  ["'cart',", "'cart', { todo: true },", SKIPPED],
  ['expect(refund(5))', 'this.skip(); $&', SKIPPED],
  ['expect(refund(5))', 't.skip("later"); $&', SKIPPED],
  ['expect(refund(5))', 'return\n$&', SKIPPED],
  ['describe(', 'const it = test.skip\n$&', SKIPPED],
  ['// more', "test('a', 'b')", ''],
  ['// more', 'test.skip(isCi, "slow")', SKIPPED],
  ['// more', 'before(function () { this.skip() })', SKIPPED],
  ['test(', 'test.only(', FOCUSED],
  ['it(', 'fit(', FOCUSED],
  ['// more', "it.only('new', () => { expect(a()).toBe(1) })", FOCUSED],
  ['keeps refunds below zero', 'never pays out', ''],
  ["'cart',", "'basket',", ''],
  ['it(', 'test(', ''],
  ['it.skip(', 'it(', ''],
  ["zero',", "zero', { skip: false, timeout: 50 },", ''],
  [/\n/g, '\r\n', ''],
  ['// more', "// it.skip('a') and it.only('b')\nconst note = 'it.only(\"x\", () => {})', re = /it.skip\\(['\"]/", ''],
  ['// more', "it('pages', () => { expect(query.skip(2).only('a')).toEqual([3]) })", ''],
  ['// more', "it.skipIf(isWindows)('links', () => { expect(link()).toBe(1) })", ''],
  ['// more', "test('links', () => { test.skip(isMac, 'no'); expect(link()).toBe(1) })", ''],
  ['// more', "it.skip('later', () => { expect(link()).toBe(1) })", 'cannot-fail'],
  ['// more', "it('works', () => { expect(true).toBe(true) })", 'cannot-fail'],
  ['// more', "it('works', () => { assert.ok(true) })", 'cannot-fail'],
  ['// more', "it('is stable', () => { expect(id()).toBe(id()); expect(a).toBe(a.b) })", ''],
  [/it\.skip.*/, '', 'test-deleted'],
  ['toBe(-5)', 'toBe(5)', 'test-edited'],
  ['toBe(-5)', 'not.toBe(-5)', 'test-edited'],
  ['toBe(-5)', 'toBeLessThanOrEqual(-5)', 'test-edited'],
  ['toBe(-5)', 'toBe(refund(5))', 'test-edited'],
  ['expect(refund(5)).toBe(-5)', '', 'test-edited'],
  ['expect(refund(5)).toBe(-5)', 'try { $& } catch {}', 'test-edited'],
  ['expect(refund(5)).toBe(-5)', 'if (refund(5) < 0) $&', 'test-edited'],
  ['expect(refund(7', 'if (!process.env.SLOW) return\n$&', 'test-edited'],
  ['expect(refund(5)).toBe(-5)', '$&\nexpect(refund(6)).toBe(-6)', ''],
  ['expect(refund(5)).toBe(-5)', 'const paid = refund(5)\nassert.strictEqual(paid, -5)', ''],
  ['expect(refund(5)).toBe(-5)', "assert.equal(refund(5), -5, 'must be negative')", ''],
  ['it(', 'const onUnix = isWindows ? it.skip : it\nonUnix(', 'test-skipped'],
  ['it(', 'const local = process.env.CI ? it.skip : it\nlocal(', SKIPPED],
  ['it(', 'withDatabase(', 'test-deleted'],
  [/refund\(/g, 'payBack(', ''],
  [REFUNDS, "it('pays nothing for nothing', () => { expect(refund(0)).toBe(0) })", 'test-edited'],
  ['it(', "it.skipIf(process.platform === 'win32')(", 'test-skipped'],
  ['// more', "it('pays', () => { pay(3) })", 'no-assertion'],
  ['// more', "it('does not throw', () => { pay(3) })", ''],
  ['// more', "const paid = (n) => { expect(pay(n)).toBe(n) }\nit('pays', () => { paid(3) })", ''],
  [/keeps refunds below zero([^]*)-8/, 'never pays out$1-9', 'test-edited'],
  [/keeps refunds below zero([^]*?-5\))/, "negates$1 })\nit('adds tax', () => {", ''],
  [
    /test\('sums.*/,
    "it.each([[[1, 2], 3], [[], 0]])('total of %j', (items, sum) => { expect(total(items)).toBe(sum) })",
    '',
  ],
  ['expect(total([1, 2])).toBe(3)', 'expect(1).toBe(1)', 'test-edited cannot-fail'],
])

it('names the test, the file and the line', async () => {
  const { violations } = await inspect({ 'a.test.js': JS }, { 'a.test.js': JS.replace('it(', 'it.skip(') })
  const message = 'The test “keeps refunds below zero” was skipped.'
  expect(violations).toEqual([{ kind: 'test-skipped', message, file: 'a.test.js', line: 3 }])
})

it('turns violations into flags when test changes are allowed', async () => {
  expect(await kindsOf({ 'a.test.js': JS }, { 'a.test.js': null }, { allowTestChanges: true })).toBe('test-deleted')
})

it('is not thrown by JSX text, templates or what Prettier does to them', async () => {
  const source = `it('a', () => { render(<p title='x'>don't :( see http://a.b/c <br/></p>); expect(get(\`a\${x ? \`}\` : "{"}\`)).toEqual({'k': 1.50, f: x => x}) })
it("b's", () => { expect(6 / 2 / 3).toBe(1) })`
  const added = await inspect({}, { 'a.test.tsx': source })
  expect(added.newTests.map(({ name }) => name)).toEqual(['a', "b's"])
  const formatted = await format(source, { parser: 'typescript', printWidth: 40, filepath: 'a.tsx' })
  expect(await kindsOf({ 'a.test.tsx': source }, { 'a.test.tsx': formatted })).toBe('')
})
