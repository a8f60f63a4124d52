import { Code, spelling } from '../source/code'
import type { Token } from '../source/tokenize'

const TRUTHY = /^(?:true|True|1)$/
const ASSERTS_TRUTH = /^(?:assert|ok|assertTrue|assert_true|True|isTrue)$/
const ASSERTS_EQUALITY =
  /^(?:assert_eq|assert_equal|assertEquals?|assertSame|equal|strictEqual|deepEqual|deepStrictEqual|Equal)$/
const MATCHES_EQUAL = /^\.(?:toBe|toEqual|toStrictEqual|isEqualTo|to\.equal|toeq|tobe)$/
const MATCHES_TRUTH = /^\.(?:toBeTruthy|toBeDefined|isTrue|to\.be\.true|tobe_truthy|tobetrue)/
/** The sides of an assertion that cannot fail are short. */
const OPERAND_TOKENS = 12

export function isEmptyBody(body: Token[]): boolean {
  return body.length <= 6 && /^(?:pass|\.\.\.|return|Ok|)$/.test(spelling(body).join(''))
}

/** The lines of assertions that hold whatever the code does. */
export function tautologyLines(body: Token[]): number[] {
  const code = new Code(body)
  const lines = body.flatMap((token, index) => (token.kind === 'word' && isTautology(code, index) ? token.line : []))
  return [...new Set(lines)]
}

function isTautology(code: Code, index: number): boolean {
  const word = code.at(index)
  const isExpectation = word === 'expect' || word === 'assertThat'
  if (!isExpectation && !ASSERTS_TRUTH.test(word) && !ASSERTS_EQUALITY.test(word)) return false
  const open = code.at(index + 1) === '!' ? index + 2 : index + 1
  const operands = argumentsAt(code, open).filter((operand) => operand !== 't')
  const [first = '', second] = operands
  if (ASSERTS_EQUALITY.test(word)) return isSame(first, second)
  if (!isExpectation) {
    const sides = first.split(/={2,3}/)
    return TRUTHY.test(first) || first.endsWith('orTrue') || (sides.length === 2 && isSame(sides[0] ?? '', sides[1]))
  }
  const matcher = code.close(open) + 1
  const call = code.find(['('], matcher, matcher + 5)
  const chain = code.text(matcher, call)
  if (TRUTHY.test(first) && MATCHES_TRUTH.test(chain)) return true
  return MATCHES_EQUAL.test(chain) && isSame(first, argumentsAt(code, call)[0])
}

/** Two calls can differ, so `next() == next()` is a real test. */
function isSame(left: string, right: string | undefined): boolean {
  return left !== '' && left === right && !left.includes('(')
}

/** The arguments in the parentheses at `open`, or without parentheses the rest of the line. None when they are long. */
function argumentsAt(code: Code, open: number): string[] {
  const from = code.at(open) === '(' && code.at(code.close(open) + 1) !== '=' ? open + 1 : open
  let to = code.close(open)
  if (from === open) {
    while (to < open + 3 * OPERAND_TOKENS && to < code.length && code.line(to) === code.line(open)) to++
  }
  if (to - from >= 3 * OPERAND_TOKENS) return []
  // Strings are spelled in hex, so that nothing in them reads as an operator.
  const operands = []
  for (let start = from; start < to; start = code.find([',', ';'], start, to) + 1) {
    const tokens = code.slice(start, code.find([',', ';'], start, to))
    operands.push(
      tokens.map(({ kind, text }) => (kind === 'string' ? Buffer.from(`"${text}`).toString('hex') : text)).join(''),
    )
  }
  return operands
}
