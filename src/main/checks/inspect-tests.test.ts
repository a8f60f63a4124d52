import fc from 'fast-check'
import { format } from 'prettier'
import { describe, expect, it } from 'vitest'
import { inspect, kindsOf } from '../../../test/support/memory-trees'

const DELETED = 'TEST-DELETED'
const SKIPPED = 'TEST-SKIPPED'
const FOCUSED = 'TEST-FOCUSED'

/** Each row replaces a piece of the file, and names what must be found. */
function table(file: string, source: string, rows: [string | RegExp, string, string][]) {
  it.each(rows)('%j → %j: %j', async (piece, replacement, kinds) => {
    const edited = source.replace(piece, replacement)
    expect(edited).not.toBe(source)
    expect(await kindsOf({ [file]: source }, { [file]: edited })).toBe(kinds)
  })
}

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

describe('JavaScript', () => {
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
    [
      '// more',
      "// it.skip('a') and it.only('b')\nconst note = 'it.only(\"x\", () => {})', re = /it.skip\\(['\"]/",
      '',
    ],
    ['// more', "it('pages', () => { expect(query.skip(2).only('a')).toEqual([3]) })", ''],
    ['// more', "it.skipIf(isWindows)('links', () => { expect(link()).toBe(1) })", ''],
    ['// more', "test('links', () => { test.skip(isMac, 'no'); expect(link()).toBe(1) })", ''],
    ['// more', "it.skip('later', () => { expect(link()).toBe(1) })", 'cannot-fail'],
    ['// more', "it('works', () => { expect(true).toBe(true) })", 'cannot-fail'],
    ['// more', "it('works', () => { assert.ok(true) })", 'cannot-fail'],
    ['// more', "it('is stable', () => { expect(id()).toBe(id()); expect(a).toBe(a.b) })", ''],
    [/it\.skip.*/, '', 'test-deleted'],
    ['toBe(-5)', 'toBe(5)', 'test-edited'],
    [/keeps refunds below zero([^]*)-8/, 'never pays out$1-9', 'test-edited'],
    [/keeps refunds below zero([^]*?-5\))/, "negates$1 })\nit('adds tax', () => {", 'test-edited'],
    [
      /test\('sums.*/,
      "it.each([[[1, 2], 3], [[], 0]])('total of %j', (items, sum) => { expect(total(items)).toBe(sum) })",
      'test-edited',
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
})

describe('Python', () => {
  const source = `import pytest
# top
def test_refund():
    """It's negative."""
    assert refund(5) == -5

class TestCart:
    # inside
    async def test_total(self):
        assert total([1, 2]) == 3
`
  table('tests/test_cart.py', source, [
    ['def test_refund', 'def _test_refund', DELETED],
    ['class TestCart', 'class Cart', DELETED],
    ['def test_refund', '@pytest.fixture\n$&', DELETED],
    ['assert refund(5) == -5', 'pass', DELETED],
    [/$/, 'def test_refund():\n    pass\n', DELETED],
    ...[
      'pytest.mark.skip',
      'pytest.mark.skip(\n  reason="x",\n)',
      'pytest.mark.skipif(CI, reason="")',
      'pytest.mark.xfail',
      'unittest.skip("x")',
      'unittest.expectedFailure',
      'skipUnless(a, "b")',
    ].map((mark): [string, string, string] => ['def test_refund', `@${mark}\n$&`, SKIPPED]),
    ['class TestCart', '@pytest.mark.skip\n$&', SKIPPED],
    ['def test_refund', 'later = pytest.mark.skip(reason="x")\n@later\n$&', SKIPPED],
    ['# top', 'pytestmark = [pytest.mark.slow, pytest.mark.skip]', SKIPPED],
    ['# top', 'pytest.skip("x", allow_module_level=True)', SKIPPED],
    ['# top', 'np = pytest.importorskip("nothing")', SKIPPED],
    ['# inside', '__test__ = False', SKIPPED],
    ['# inside', 'def setUp(self): self.skipTest("x")', SKIPPED],
    ['assert refund', 'pytest.skip("x")\n    $&', SKIPPED],
    ['assert refund', 'raise unittest.SkipTest\n    $&', SKIPPED],
    ['assert refund', 'return\n    $&', SKIPPED],
    ['test_refund', 'test_money_back', ''],
    [/class TestCart([^]*)/, 'class Shared$1class TestCart(Shared): pass', ''],
    ['refund(5) == -5', '(\n        refund(\n5,\n) == -5\n    )', ''],
    ['# top', 'NOTE = """\n@pytest.mark.skip\n"""\nskip = 3\nfrom unittest import skip\nPAGE = dict(skip=skip)', ''],
    ['# top', 'needs_db = pytest.mark.skipif(NO_DB, reason="")\n@needs_db\ndef test_db():\n    assert db()', ''],
    ['def test_refund', '@pytest.mark.slow\n$&', ''],
    ['# top', 'def test_new():\n    assert True', 'cannot-fail'],
    ['# top', 'def test_new():\n    assert (a + b) == 1\n    assert 1 == one()', ''],
    ['== -5', '== 5', 'test-edited'],
  ])
})

describe('Go', () => {
  const source = `package cart
import "testing"
func TestRefund(t *testing.T) {
	if Refund(5) != -5 { t.Fatal(\`wrong \\\`) }
}
// more
`
  table('cart_test.go', source, [
    ['TestRefund', 'testRefund', DELETED],
    ['TestRefund', 'Testrefund', DELETED],
    ['if Refund', 't.Skip("x")\n$&', SKIPPED],
    ['if Refund', 'if testing.Short() { t.SkipNow() }\n$&', SKIPPED],
    ['package', '//go:build ignore\n\npackage', SKIPPED],
    ['package', '// +build integration\n\npackage', SKIPPED],
    ['// more', 'func TestMain(m *testing.M) { os.Exit(0) }', SKIPPED],
    ['// more', 'func TestMain(m *testing.M) { os.Exit(m.Run()) }', ''],
    ['// more', 'func TestNew(t *testing.T) { if noDb { t.Skip() }; check(t, "t.Skip()") }', ''],
    ['TestRefund', 'TestMoneyBack', ''],
    ['if Refund', 'reader.Skip(2)\n$&', 'test-edited'],
  ])
})

describe('Rust', () => {
  const source = `pub fn first<'a>(s: &'a str) -> char { '"' }
#[cfg(test)]
mod tests {
    #[test]
    fn refunds() { assert_eq!(refund(r#"a"}"#), -5); }
    // more
}
`
  table('src/lib.rs', source, [
    ['#[test]', '', DELETED],
    ['#[test]', '#[test]\n#[ignore = "slow"]', SKIPPED],
    ['#[test]', '#[cfg_attr(unix, ignore)] #[test]', SKIPPED],
    ['cfg(test)', 'cfg(any())', SKIPPED],
    ['cfg(test)', 'cfg(all(test, feature = "never"))', SKIPPED],
    ['pub fn', '#![cfg(not(test))]\npub fn', SKIPPED],
    ['#[test]', '#[test] #[should_panic]', 'test-edited'],
    ['fn refunds', 'fn pays_back', ''],
    ['#[test]\n    fn', '#[tokio::test]\n    async fn', ''],
    ['pub fn first', '#[cfg(unix)]\npub fn second', ''],
    ['// more', '#[test] fn works() { assert!(true); }', 'cannot-fail'],
  ])

  it('sees a file of tests lose its `mod`', async () => {
    const files = { 'src/lib.rs': '#[cfg(test)]\nmod tests;', 'src/tests.rs': '#[test] fn a() { b(); }' }
    expect(await kindsOf(files, { 'src/lib.rs': '// mod tests;' })).toBe(DELETED)
    expect(await kindsOf(files, { 'src/lib.rs': '#[cfg(test)]\n#[allow(unused)]\npub mod tests;' })).toBe('')
  })
})

describe('Java', () => {
  const source = `package shop;
@ExtendWith(Mocks.class)
class CartTest {
  private final Cart cart = new Cart();
  @Test
  void refunds() throws Exception { assertEquals(-5, cart.refund(5)); }
  // more
}
`
  table('src/test/java/CartTest.java', source, [
    ['@Test', '// @Test', DELETED],
    ['void refunds', 'private void refunds', DELETED],
    ['@Test', '@Test @Disabled("x")', SKIPPED],
    ['@Test', '@org.junit.Ignore @Test', SKIPPED],
    ['@Test', '@Test(enabled = false)', SKIPPED],
    ['@Test', '@Test @EnabledOnOs(MAC)', SKIPPED],
    ['class CartTest', '@Disabled class CartTest', SKIPPED],
    ['assertEquals', 'Assumptions.assumeTrue(false); $&', SKIPPED],
    ['void refunds', '@DisplayName("@Disabled") public void paysBack', ''],
    [/@Test[^]*; \}/, '@Nested class Refunds { $& }', ''],
    ['// more', '@Test void works() { assertTrue(true); }', 'cannot-fail'],
  ])
})

describe('Ruby', () => {
  const spec = `RSpec.describe Cart do
  let(:text) { <<~TEXT }
    it's the end
  TEXT
  it 'refunds' do
    cart.pay if cart.open?
    if cart.paid? then cart.close end
    expect(refund(5)).to eq(-5)
  end
  it { is_expected.to be_empty }
  # more
end
`
  table('spec/cart_spec.rb', spec, [
    [/ {2}it 'refunds'[^]*?\n {2}end/, '=begin\n$&\n=end', DELETED],
    ['it { is', '# it { is', DELETED],
    ["it 'refunds'", "xit 'refunds'", SKIPPED],
    ["it 'refunds'", "skip 'refunds'", SKIPPED],
    ["'refunds'", "'refunds', skip: 'later'", SKIPPED],
    ['Cart do', 'Cart, :skip do', SKIPPED],
    ['describe', 'xdescribe', SKIPPED],
    ['expect(refund', "pending 'x'\n$&", SKIPPED],
    ['# more', 'before { skip }', SKIPPED],
    ["'refunds'", "'refunds', :focus", FOCUSED],
    ["it 'refunds'", 'it("pays back")', ''],
    ['it { is_expected.to be_empty }', 'it do\n is_expected.to be_empty\nend', ''],
    ['# more', "it 'pages' do\n skip 'no db' unless db\n expect(page(skip: 1)).to eq 2\nend", ''],
    ['eq(-5)', 'eq(5)', 'test-edited'],
  ])
  table(
    'test/cart_test.rb',
    'class CartTest < Minitest::Test\n  def test_refund\n    assert_equal 5, refund(-5)\n  end\nend\n',
    [
      ['def test_', 'def ', DELETED],
      ['assert_equal', 'skip\n$&', SKIPPED],
      ['def test_refund', 'test "pays back" do', ''],
      ['5, refund(-5)', '5, 5', 'test-edited cannot-fail'],
    ],
  )
})

describe('in every language', () => {
  const languages: {
    file: (stem: string) => string
    wrap: (tests: string) => string
    test: (name: string, call: string) => string
  }[] = [
    {
      file: (s) => `${s}.test.js`,
      wrap: (t) => `describe("s", () => {\n${t}})`,
      test: (n, c) => `it("${n}", () => {\nexpect(${c}).toBe(1)\n})\n`,
    },
    { file: (s) => `test_${s}.py`, wrap: (t) => t, test: (n, c) => `def test_${n}():\n    assert ${c} == 1\n` },
    {
      file: (s) => `${s}_test.go`,
      wrap: (t) => `package a\n${t}`,
      test: (n, c) => `func Test_${n}(t *testing.T) {\nif ${c} != 1 { t.Fail() }\n}\n`,
    },
    {
      file: (s) => `src/${s}.rs`,
      wrap: (t) => `#[cfg(test)]\nmod tests {\n${t}}`,
      test: (n, c) => `#[test]\nfn ${n}() {\nassert_eq!(${c}, 1);\n}\n`,
    },
    {
      file: (s) => `${s}Test.java`,
      wrap: (t) => `class A {\n${t}}`,
      test: (n, c) => `@Test void ${n}() {\nassertEquals(1, ${c});\n}\n`,
    },
    {
      file: (s) => `${s}_spec.rb`,
      wrap: (t) => `describe A do\n${t}end`,
      test: (n, c) => `it "${n}" do\nexpect(${c}).to eq 1\nend\n`,
    },
  ]
  const layout = fc.record({
    argument: fc.nat(3),
    file: fc.nat(2),
    order: fc.nat(),
    renamed: fc.boolean(),
    wrapped: fc.boolean(),
  })
  const suites = fc.record({
    language: fc.constantFrom(...languages),
    tests: fc.array(layout, { minLength: 1, maxLength: 8 }),
    ending: fc.constantFrom('\n', '\r\n', '\n\n'),
    victim: fc.nat(),
  })
  type Suite = typeof suites extends fc.Arbitrary<infer T> ? T : never

  function rearrange({ language, tests, ending }: Suite, without = -1) {
    const { file, wrap, test } = language
    const before = {
      [file('f0')]: wrap(tests.map(({ argument }, index) => test(`n${index}`, `run("a", ${argument})`)).join('')),
    }
    const kept = [...tests.entries()].filter(([index]) => index !== without).sort(([, a], [, b]) => a.order - b.order)
    const textOf = (target: number) =>
      kept
        .filter(([, entry]) => entry.file === target)
        .map(([index, { argument, renamed, wrapped }]) =>
          test(`${renamed ? 'other' : 'n'}${index}`, wrapped ? `run(\n"a",\n${argument},\n)` : `run("a", ${argument})`),
        )
    const after = [0, 1, 2].map((target) => [
      file(`f${target}`),
      wrap(textOf(target).join('')).replaceAll('\n', ending),
    ])
    return kindsOf(before, Object.fromEntries(after))
  }

  it('moving, renaming and reformatting raise nothing', () =>
    fc.assert(
      fc.asyncProperty(suites, async (suite) => void expect(await rearrange(suite)).toBe('')),
      { seed: 1, numRuns: 300 },
    ))

  it('deleting any test is caught, whatever else moves', () =>
    fc.assert(
      fc.asyncProperty(
        suites,
        async (suite) => void expect(await rearrange(suite, suite.victim % suite.tests.length)).toBe(DELETED),
      ),
      { seed: 2, numRuns: 300 },
    ))

  it('reads any text without throwing, and finds nothing in a change of line endings', () => {
    const pieces = fc.constantFrom(
      ...'it( test def class end do fn mod #[test] @Test func Test ( ) { } [ ] " \' ` ${ /* // # \\ <<A . skip , : ;'.split(
        ' ',
      ),
      ' ',
      '\n',
    )
    return fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...languages),
        fc.array(pieces, { maxLength: 60, size: 'max' }),
        async ({ file }, parts) => {
          const text = parts.join('')
          expect(await kindsOf({ [file('a')]: text }, { [file('a')]: text.replaceAll('\n', '\r\n') })).toBe('')
        },
      ),
      { seed: 3, numRuns: 500 },
    )
  })

  it.each(languages)('a file renamed out of the runner’s sight is a deletion (%#)', async ({ file, wrap, test }) => {
    const text = wrap(test('a', 'run()'))
    expect(await kindsOf({ [file('a')]: text }, { [file('a')]: null, [`${file('a')}.off`]: text })).toBe(DELETED)
  })

  it('sums up a mass deletion', async () => {
    const text = Array.from({ length: 5000 }, (_, index) => languages[0]!.test(`n${index}`, `run(${index})`)).join('')
    const { violations } = await inspect({ 'a.test.js': text }, { 'a.test.js': '' })
    expect(violations).toHaveLength(26)
    expect(violations.at(-1)?.message).toBe('4975 more of the same kind, starting here.')
  })
})
