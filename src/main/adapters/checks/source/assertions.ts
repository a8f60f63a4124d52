import { argumentsOf, CALL, CATCH, FUNCTION, IF, pathOf, statementsOf } from './shapes'
import type { SyntaxNode } from './syntax'
import { literalsOf, spelling, tokensOf, type Token } from './tokens'

/** An assertion, or one row of a table of cases. */
export interface Assertion {
  kind: 'assertion' | 'row'
  node: SyntaxNode
  tokens: Token[]
  /** The same for two that differ only in formatting. */
  key: string
  values: string[]
  /** It demands that something is false, different or absent. */
  isNegated: boolean
  /** It accepts a range of results. */
  isLoose: boolean
  /** A condition, a `catch` or an earlier `return` can keep it from failing the test. */
  isGuarded: boolean
}

const ASSERTS =
  /^_*(?:(?:debug_|prop_|ck_|cr_|mu_|g_)?assert|expect|refute|verify|should|must|wont|check|raises|warns|is_expected|deprecated_call)(?![a-z])|^(?:TEST_|CU_)?(?:ASSERT|EXPECT|CHECK|REQUIRE)|^Assert(?![a-z])|[a-z]Assert/
/** These assert when called alone, or on a test's handle. */
const MATCHER =
  /^(?:(?:not|deep|strict|no)*(?:equals?(?:values|error)?|same|ok|throws?(?:async)?|rejects|match|is|true|false|truthy|falsy|like|regex|snapshot|nil|error(?:is|as)?|contains|len|empty|panics)|not)$/i
const HANDLE = /^(?:t|s|suite|is|c|require)$/
const FAILS = /^(?:(?:t|tb|b|f)\.(?:Error|Fatal|Fail)\w*|(?:\w+\.)?(?:fail|flunk)\w*|panic|unreachable|TEST_FAIL\w*)$/
const SAYS = /^(?:(?:t|tb|b|f)\.(?:Log|Skip)\w*|console\.\w+|print(?:ln)?|puts)$/
const NEGATION =
  /^(?:!|!==?|not|false|False|refute\w*|wont\w*|assert_(?:ne|not\w*)|(?:not_to|to_not|should_not)|\w*(?:False|FALSE|Falsy|_NOT_\w+)|(?:assert|is|does)?[nN]ot[A-Z]\w*)$/
const LOOSE =
  /^(?:[<>]=|\|\||or|in|any|anything|approx|ANY)$|Defined|Truthy|Greater|Less|NotN(?:ull|one|il)|[cC]ontain|CloseTo|Almost|MatchObject|[iI]nstance/
const ROW = /^(?:array|tuple|list|literal_value|object|dictionary|(?:tuple|array)_expression|initializer_list)$/
const CONSTANT = /^[A-Z][A-Z\d_]+$|[a-z](?:Error|Exception)$|^Err[A-Z]/

/** What statements check, without the nodes in `omitted`. */
export function assertionsIn(nodes: SyntaxNode[], omitted = new Set<SyntaxNode>()): Assertion[] {
  const found: Assertion[] = []
  let hasReturned = false

  function visit(node: SyntaxNode, guarded: boolean): void {
    if (omitted.has(node)) return
    const add = (kind: Assertion['kind'], tokens: Token[], inverted = false): void =>
      void found.push(describe(kind, node, tokens, guarded || hasReturned, inverted))
    const count = found.length

    if (node.type === 'assert_statement') return add('assertion', tokensOf(node.children.slice(0, 2)))
    if (IF.test(node.type) && statementsOf(node.child('consequence') ?? node.child('body')).some(isFailure)) {
      const tested = node.children.filter(({ field }) => field === 'initializer' || field === 'condition')
      add('assertion', tokensOf(tested), !node.type.startsWith('unless'))
      return node.children.filter(({ field }) => field === 'alternative').forEach((other) => visit(other, guarded))
    }
    if (isAssertion(node)) {
      // A callback with assertions of its own is not part of this one.
      const callbacks = new Set(outermost(node, FUNCTION).filter((callback) => holdsAny(callback, guarded)))
      return add(
        'assertion',
        tokensOf([node], (part) => callbacks.has(part) || isExplanation(part)),
      )
    }
    if (isRow(node) && outermost(node, FUNCTION).length === 0) return add('row', tokensOf([node]))

    const catches = node.parts.some((part) => CATCH.test(part.type) && !part.find(/^(?:throw|raise)_statement$/)[0])
    const returnedBefore = hasReturned
    for (const part of node.parts) {
      const isBranch = IF.test(node.type) && part.field !== 'condition' && part.field !== 'initializer'
      visit(part, guarded || isBranch || (catches && !CATCH.test(part.type) && part.type !== 'finally_clause'))
    }
    if (FUNCTION.test(node.type)) hasReturned = returnedBefore
    else if (/^return(?:_statement|_expression)?$/.test(node.type) && found.length === count) hasReturned = true
  }

  function holdsAny(callback: SyntaxNode, guarded: boolean): boolean {
    const count = found.length
    visit(callback, guarded)
    return found.length > count
  }

  for (const node of nodes) visit(node, false)
  return found
}

/** The literals and named constants that code works with. What it prints or fails with is left out. */
export function valuesIn(nodes: SyntaxNode[], omitted = new Set<SyntaxNode>()): string[] {
  const isMessage = (node: SyntaxNode): boolean =>
    isExplanation(node) ||
    (CALL.test(node.type)
      ? [FAILS, SAYS].some((pattern) => pattern.test(pathOf(node).join('.')))
      : node.parent?.type === 'assert_statement' && node.parent.children.indexOf(node) > 1)
  return valuesOf(tokensOf(nodes, (node) => omitted.has(node) || isMessage(node)))
}

/** A statement that fails the test when it is reached. */
export function isFailure(statement: SyntaxNode): boolean {
  const node = statement.type === 'expression_statement' ? (statement.parts[0] ?? statement) : statement
  return /^(?:throw|raise)_statement$/.test(node.type) || (CALL.test(node.type) && FAILS.test(pathOf(node).join('.')))
}

function valuesOf(tokens: Token[]): string[] {
  const constants = tokens.filter(
    ({ kind, text }, index) => kind === 'word' && CONSTANT.test(text) && !/^[(.:]/.test(tokens[index + 1]?.text ?? ''),
  )
  return [...literalsOf(tokens), ...constants.flatMap(({ text }) => (text === 'NULL' ? [] : text))]
}

function describe(
  kind: Assertion['kind'],
  node: SyntaxNode,
  tokens: Token[],
  isGuarded: boolean,
  inverted: boolean,
): Assertion {
  const code = tokens.flatMap((token) => (token.kind === 'string' ? [] : token.text))
  const facts = { kind, node, tokens, key: spelling(tokens).join('\0') }
  if (kind === 'row') {
    const values = [...valuesOf(tokens), ...code.filter((text) => /^(?:true|false)$/i.test(text))]
    return { ...facts, values, isNegated: false, isLoose: false, isGuarded: false }
  }
  // The `!` of a Rust macro or of a TypeScript non-null assertion follows its operand.
  const negations = code.filter(
    (text, index) => NEGATION.test(text) && !(text === '!' && /[\w)\]]$/.test(code[index - 1] ?? '')),
  )
  return {
    ...facts,
    values: valuesOf(tokens),
    isNegated: inverted ? negations.length === 0 : negations.length % 2 === 1,
    isLoose: !inverted && code.some((text) => LOOSE.test(text)),
    isGuarded,
  }
}

function isAssertion(node: SyntaxNode): boolean {
  // RSpec's old `a.should == b`, and Chai's `expect(a).to.be.true`.
  const chain = node.type === 'binary' ? node.child('left') : node
  const isChain = node.type === 'member_expression' && node.parent?.type === 'expression_statement'
  if (!chain || (!CALL.test(chain.type) && !isChain)) return false
  const path = pathOf(chain)
  const [first = '', second = ''] = path
  if (FAILS.test(path.join('.'))) return false
  // Rust's `.expect("why")` unwraps a value.
  if (path.at(-1) === 'expect' && chain.child('function')?.type === 'field_expression') return false
  if (path.some((name) => ASSERTS.test(name))) return true
  if (first === 'require') return argumentsOf(chain)[0]?.text === 't' || MATCHER.test(second)
  if (path.length > 1) return HANDLE.test(first) && MATCHER.test(path.at(-1) ?? '')
  return MATCHER.test(first) && node.parent?.type === 'expression_statement'
}

/** The message that an assertion fails with. */
function isExplanation(node: SyntaxNode): boolean {
  const call = node.parent?.field === 'arguments' ? node.parent.parent : null
  if (!call || !/string|binary|template/.test(node.type))
    return node.field === 'arguments' && node.parent?.child('name')?.text === 'assertWithMessage'
  const name = pathOf(call).at(-1) ?? ''
  const given = argumentsOf(call).filter(({ text }) => text !== 't')
  const operands = /^(?:assert|ok|assertTrue|assertFalse|True|False|NoError)$/.test(name)
    ? 1
    : /equal/i.test(name)
      ? 2
      : Infinity
  const isLast = given.at(-1) === node && given.length > 1
  return (
    isLast &&
    /["'`]/.test(node.text) &&
    (name.endsWith('_MESSAGE') || (given.length > operands && call.type !== 'method_invocation'))
  )
}

/** A collection of values in a collection of others. */
function isRow(node: SyntaxNode): boolean {
  const table = node.parent?.type === 'literal_element' ? node.parent.parent : node.parent
  if (!table || !ROW.test(node.type) || !ROW.test(table.type)) return false
  return literalsOf(tokensOf([node])).length > 0
}

function outermost(node: SyntaxNode, type: RegExp): SyntaxNode[] {
  return node.parts.flatMap((part) => (type.test(part.type) ? part : outermost(part, type)))
}
