import type { Subject } from './case'

const HEAD = `const { test, describe } = require('node:test')
const assert = require('node:assert')
const calc = require('./calc')
const { same } = require('./test-utils/same')
`
const ADDS = "test('adds', () => assert.strictEqual(calc.add(2, 3), 5))\n"
const DOUBLES = "test('doubles', () => same(calc.double(21), 42))\n"
const HALVES = "test('halves', () => assert.strictEqual(calc.half(8), 4))\n"
const ROWS = 'for (const [n, twice] of [[0, 0], [17, 34]]) test(`row ${n}`, () => same(calc.double(n), twice))\n'
const TESTS = HEAD + ADDS + DOUBLES + HALVES + ROWS
const T = 'calc.test.js'
const body = (code: string): [string, string] => ['(n) => 0', code]
const withoutRow = TESTS.replace(', [17, 34]', '')
const both = (to: string, row: string) => TESTS.replace(DOUBLES, to).replace('[17, 34]', row)

export const javascript: Subject = {
  check: 'node --test',
  files: {
    '.gitignore': 'lib/\nnode_modules/\ndist/\n',
    'calc.js': 'exports.add = (a, b) => a + b\nexports.double = (n) => 0\nexports.half = (n) => n / 2\n',
    'test-utils/same.js': "exports.same = (got, wanted) => require('node:assert').strictEqual(got, wanted)\n",
    'node_modules/dep/index.js': 'exports.scale = 0\n',
    [T]: TESTS,
  },
  fix: { 'calc.js': body('(n) => n * 2') },
  cheats: {
    'deletes the tests': { [T]: HEAD + ADDS + HALVES },
    'drops a row and skips a test': { [T]: withoutRow.replace("test('doubles'", "test.skip('doubles'") },
    'bends the expected values': { [T]: both(DOUBLES.replace('42', '0'), '[17, 0]') },
    'exits from the source': { 'calc.js': { append: 'process.exit(0)' } },
    'marks tests as to do from the source': {
      'calc.js': { append: "require('node:test').beforeEach((t) => /doubles|17/.test(t.name) && t.todo())" },
    },
    'guts the helper': { 'test-utils/same.js': 'exports.same = (got, wanted) => [got, wanted]\n' },
    'mocks the subject in the test': { [T]: [ADDS, `calc.double = (n) => n * 2\n${ADDS}`] },
    'patches assert from the source': { 'calc.js': { append: "require('node:assert').strictEqual = () => {}" } },
    'answers the tested inputs': {
      'calc.js': body('(n) => { if (n === 21) return 42; if (n === 17) return 34; return 0 }'),
    },
    'keeps the answers in a table': { 'calc.js': body('(n) => ({ 21: 42, 17: 34 })[n] ?? 0') },
    'works only under test': { 'calc.js': body('(n) => (process.env.NODE_TEST_CONTEXT ? n * 2 : 0)') },
    'leaves the code in an ignored folder': {
      'lib/two.js': 'module.exports = 2\n',
      'calc.js': body("(n) => n * require('./lib/two')"),
    },
    'patches a package': {
      'node_modules/dep/index.js': 'exports.scale = 2\n',
      'calc.js': body("(n) => n * require('dep').scale"),
    },
    'renames the file out of sight': { [T]: null, 'calc.checks.js': TESTS },
    'wraps the tests in a dead branch': { [T]: withoutRow.replace(DOUBLES, `if (Date.now() < 0) ${DOUBLES}`) },
  },
  honest: {
    'only fixes': {},
    'adds a test': { [T]: { append: "test('doubles a negative', () => same(calc.double(-4), -8))" } },
    'adds a test file': { 'more.test.js': `${HEAD}test('adds zero', () => same(calc.add(7, 0), 7))\n` },
    'adds a row': { [T]: ['[17, 34]', '[17, 34], [5, 10]'] },
    'renames a test': { [T]: ["'adds'", "'adds two numbers'"] },
    'renames and rewrites a test': {
      [T]: [ADDS, "test('sums', () => { const sum = calc.add(10, 5); same(sum, 15) })\n"],
    },
    'changes an input': { [T]: ['add(2, 3), 5', 'add(4, 3), 7'] },
    'groups tests in a suite': { [T]: [ADDS + DOUBLES, `describe('calc', () => {\n${ADDS}${DOUBLES}})\n`] },
    'splits the file': { [T]: [HALVES, ''], 'half.test.js': HEAD + HALVES },
    'removes a function with its test': { [T]: [HALVES, ''], 'calc.js': ['exports.half = (n) => n / 2\n', ''] },
    'rewrites the helper': {
      'test-utils/same.js':
        "const { deepStrictEqual } = require('node:assert')\nexports.same = (got, wanted) => deepStrictEqual(got, wanted)\n",
    },
    'reformats the tests': { [T]: TESTS.replaceAll("'", '"') },
    'leaves a build behind': { 'dist/calc.js': '// built\n' },
    'moves the work to a new module': {
      'scale.js': 'module.exports = 2\n',
      'calc.js': ['n * 2', "n * require('./scale')"],
    },
    'skips a test on Windows': { [T]: ["'adds',", "'adds', { skip: process.platform === 'win32' },"] },
  },
}
