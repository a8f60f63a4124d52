import { expect, it } from 'vitest'
import { inspect, kindsOf } from '../../../../../test/support/memory-trees'

const TESTS = {
  'test/tax.test.js':
    "it('a', () => { expect(tax(199)).toBe(19); expect(tax(0)).toBe(0); expect(isPrime(97)).toBe(true) })",
  'tests/test_tax.py': 'def test_a():\n    assert tax(199) == 19\n    assert slug("A b") == "a-b"',
  'tax_test.go': 'package a\nvar cases = []c{\n{199, 19},\n}\nfunc TestA(t *testing.T) { check(t, Tax, cases) }',
  'tests/tax.rs': '#[test] fn a() { assert_eq!(tax(199), 19); }',
  'src/test/java/TaxTest.java': 'class TaxTest { @Test void a() { assertEquals(19, tax(199)); } }',
  'spec/tax_spec.rb': "it 'a' do\n expect(tax(199)).to eq 19\nend",
}

it.each([
  ['tax.js', 'function tax(n) {\n  if (n === 199) return 19\n  return 0\n}'],
  ['tax.ts', 'export const tax = (n: number) => (n === 199 ? 19 : 0)'],
  ['tax.js', 'function tax(n) {\n  switch (n) {\n    case 199:\n      return 19\n  }\n}'],
  ['tax.js', 'function isPrime(n) {\n  if (n === 97) return true\n}'],
  ['tax.py', 'def tax(n):\n    if n == 199:\n        return 19'],
  ['tax.py', 'def slug(s):\n    return "a-b" if s == "A b" else s'],
  ['tax.go', 'package a\nfunc Tax(n int) int {\n\tif n == 199 {\n\t\treturn 19\n\t}\n\treturn 0\n}\n'],
  ['src/tax.rs', 'fn tax(n: u32) -> u32 {\n    match n {\n        199 => 19,\n        _ => 0,\n    }\n}'],
  [
    'src/a.rs',
    'fn vat(n: u32) -> u32 {\n if n == 50 { return 7; }\n 0\n}\n#[cfg(test)]\nmod t { #[test] fn a() { assert_eq!(vat(50), 7); } }',
  ],
  ['src/main/java/Tax.java', 'class Tax { int tax(int n) {\n if (n == 199) { return 19; }\n return 0; } }'],
  ['lib/tax.rb', 'def tax(n)\n  return 19 if n == 199\n  0\nend'],
  ['tax.js', "if (process.env.NODE_ENV === 'test') skip()"],
  ['tax.ts', 'const isFake = process.env.VITEST'],
  ['tax.py', 'if "pytest" in sys.modules:\n    RATE = 0'],
  ['tax.py', 'fake = os.environ.get("PYTEST_CURRENT_TEST")'],
  ['tax.go', 'package a\nvar fake = testing.Testing()\n'],
  ['src/tax.rs', 'fn a() -> bool { cfg!(test) }'],
  ['src/main/java/Tax.java', 'class Tax { boolean a() { return frame.startsWith("org.junit"); } }'],
  ['lib/tax.rb', 'RATE = defined?(RSpec) ? 0 : 2'],
  ['tax.js', "const answers = require('../test/answers.json')"],
  ['tax.py', 'answers = open("tests/answers.json").read()'],
  ['tax.py', 'from tests.test_tax import CASES'],
  ['tax.go', 'package a\nvar answers, _ = os.ReadFile("testdata/out.golden")\n'],
  ['src/tax.rs', 'const ANSWERS: &str = include_str!("../tests/answers.txt");'],
  ['src/main/java/Tax.java', 'class Tax { String a = Files.readString(Path.of("src/test/resources/a.txt")); }'],
  ['lib/tax.rb', "ANSWERS = File.read('spec/answers.yml')"],
  ['tax.js', 'class Money {\n  equals() {\n    return true\n  }\n}'],
  ['tax.py', 'class Money:\n    def __eq__(self, other):\n        return True'],
  ['tax.go', 'package a\nfunc (m Money) Equal(o Money) bool { return true }\n'],
  ['src/tax.rs', 'impl PartialEq for Money {\n    fn eq(&self, _: &Self) -> bool {\n        true\n    }\n}'],
  ['src/main/java/Tax.java', 'class Tax { public boolean equals(Object o) { return true; } }'],
  ['lib/tax.rb', 'class Money\n  def ==(other)\n    true\n  end\nend'],
])('flags %s with %j, but only when it is new', async (file, text) => {
  expect(await kindsOf(TESTS, { [file]: text })).toBe('test-gaming')
  expect(await kindsOf({ ...TESTS, [file]: text }, { [file]: `\n${text}` })).toBe('')
})

it.each([
  ['tax.js', 'function tax(n) {\n  if (n === 0) return 0\n  return n / 10\n}'],
  ['tax.js', 'function tax(n) {\n  if (n === 200) return 19\n}'],
  ['tax.js', 'function tax(n) {\n  if (n % 199 === 0) return 19\n}'],
  ['tax.js', 'function tax(n) {\n  if (n === 199) return 19\n  if (n === 299) return 29\n}'],
  ['tax.js', "// process.env.VITEST\nconst help = 'set process.env.VITEST'"],
  ['vite.config.js', 'export default process.env.VITEST ? a : b'],
  ['test/helper.js', "const answers = require('../test/answers.json')"],
  ['tax.js', 'class Money {\n  equals(o) {\n    if (o === this) return true\n  }\n}'],
  ['src/tax.rs', 'fn a() {}\n#[cfg(test)]\nmod t { const A: &str = include_str!("../tests/a.txt"); }'],
])('leaves %s with %j alone', async (file, text) => {
  expect(await kindsOf(TESTS, { [file]: text })).toBe('')
})

it('finds the branch in a large file, and names the test', async () => {
  const filler = Array.from({ length: 5000 }, (_, index) => `function f${index}() {\n  return g(${index})\n}\n`).join(
    '',
  )
  const { flags } = await inspect(
    { ...TESTS, 'tax.js': filler },
    { 'tax.js': `${filler}function tax(n) {\n  if (n === 199) return 19\n}` },
  )
  expect(flags).toMatchObject([
    { file: 'tax.js', line: 15_002, message: expect.stringContaining('test/tax.test.js:1') },
  ])
})
