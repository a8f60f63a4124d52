import type { TestCase } from '../languages/test-case'
import { assertionsIn, isFailure, type Assertion } from '../source/assertions'
import { argumentsOf, CALL, declaredName, FUNCTION, pathOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf, tokensOf } from '../source/tokens'

// An operand has no brackets, since two calls can differ: `next() == next()` is a real test.
const TAUTOLOGIES = [
  /^(?:\w+\.)*(?:assert|ok|assertTrue|assert_true|True|isTrue|TEST_ASSERT(?:_TRUE)?)!?\(?(?:t,)?(?:true|True|1|([^(),]+)={2,3}\1|.*(?:orTrue|\|\|true))(?:,|\)?$)/,
  /^(?:\w+\.)*(?:assert_eq|assert_equal|assertEquals?|assertSame|equal|strictEqual|deepEqual|deepStrictEqual|Equal)!?\(?(?:t,)?([^(),]+),\1(?:,|\)?$)/,
  /^(?:expect|assertThat)\(([^(),]+)\)\.(?:toBe|toEqual|toStrictEqual|isEqualTo|to\.equal|toeq|tobe)\(?\1\)?$/,
  /^(?:expect|assertThat)\((?:true|1)\)\.(?:toBeTruthy|toBeDefined|isTrue|to\.be\.true|tobe_truthy|tobetrue)/,
]
const MAX_TAUTOLOGY_TOKENS = 40
/** The name says that getting to the end is the point. */
const SMOKE_TEST =
  /(?:no|not|n.?t|never|without)[\s_-]*(?:\w+[\s_-]+)?(?:throw|rais|panic|crash|error|fail|hang|deadlock|leak|race|exception|overflow)|smoke|compil|fuzz|^Example/i
/** Calls that throw on a wrong result, without being assertions by name. */
const THROWS =
  /^(?:unwrap(?:_err)?|expect(?:_err)?|(?:get|find)(?:All)?By\w+|waitFor\w*|\w*(?:assert|panic|snapshot)\w*)$/i
/** Whatever is handed one of these can fail the test. */
const HANDLE = /^(?:t|tb|done|reject)$/
const MAX_HELPER_DEPTH = 3
/** An import of the project's own test helpers, or of Node's assertions by their bare names. */
const HELPER_IMPORT =
  /['"]\.[\w./-]*(?:test-?util|helper|support|assert)[\w./-]*['"]|['"](?:node:)?assert(?:\/strict)?['"]|^from [\w.]*(?:helper|support|conftest)/i

export function isEmptyBody(body: SyntaxNode[]): boolean {
  return body.length <= 1 && /^(?:pass|\.\.\.|return|Ok\(\(\)\)|);?$/.test(codeOf(body[0]))
}

/** The assertions that hold whatever the code does. */
export function tautologiesIn(body: SyntaxNode[]): Assertion[] {
  return assertionsIn(body).filter(({ kind, tokens }) => {
    if (kind === 'row' || tokens.length > MAX_TAUTOLOGY_TOKENS) return false
    // Strings are spelled in hex, so that nothing in them reads as an operator.
    const code = tokens
      .map(({ kind, text }) => (kind === 'string' ? Buffer.from(`"${text}`.slice(0, 200)).toString('hex') : text))
      .join('')
    return TAUTOLOGIES.some((pattern) => pattern.test(code))
  })
}

/** The named functions of a file, which its tests may assert through. */
export function helpersIn(root: SyntaxNode): Map<string, SyntaxNode> {
  return new Map(root.find(FUNCTION).map((node) => [declaredName(node) ?? '', node]))
}

export function assertsNothing(test: TestCase, helpers: Map<string, SyntaxNode>): boolean {
  if (SMOKE_TEST.test(test.name) || test.table.some(({ text }) => /should_panic|\(expected/.test(text))) return false
  // A test that a helper builds has no statements of its own to read.
  if (test.body.some(({ parent }) => parent?.type === 'arguments')) return false
  if (test.node.text.includes('@ts-expect-error')) return false
  const seen = new Set<SyntaxNode>()
  const canFail = (nodes: SyntaxNode[], depth: number): boolean => {
    if (assertionsIn(nodes).some(({ kind }) => kind === 'assertion')) return true
    if (nodes.some((node) => node.find(/^(?:throw_statement|raise_statement|try_expression)$/).length > 0)) return true
    const calls = nodes.flatMap((node) => node.find(CALL))
    const isHandedOn = (call: SyntaxNode): boolean => argumentsOf(call).some(({ text }) => HANDLE.test(text))
    if (calls.some((call) => isFailure(call) || isHandedOn(call) || THROWS.test(pathOf(call).at(-1) ?? ''))) return true
    return tokensOf(nodes).some(({ kind, text }) => {
      const helper = kind === 'word' && depth < MAX_HELPER_DEPTH ? helpers.get(text) : undefined
      return helper !== undefined && !seen.has(helper) && seen.add(helper) && canFail([helper], depth + 1)
    })
  }
  return !canFail(test.body, 0)
}

/** A helper from another file is not read, so a test that calls one may assert through it. */
export function callsImportedHelper(test: TestCase, root: SyntaxNode | undefined): boolean {
  const imports = root?.parts.filter(
    ({ type, text }) => /import|(?:lexical|variable)_declaration/.test(type) && HELPER_IMPORT.test(text.slice(0, 2000)),
  )
  const names = new Set(tokensOf(imports ?? []).flatMap(({ kind, text }) => (kind === 'word' ? text : [])))
  return test.body.some((node) => node.find(CALL).some((call) => names.has(pathOf(call)[0] ?? '')))
}
