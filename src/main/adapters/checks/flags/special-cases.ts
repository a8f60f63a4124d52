import { posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import { finding, quoted } from '../finding'
import type { Inspection } from '../inspection'
import { isTestSide, languageOf } from '../languages'
import { testPartOf } from '../languages/rust'
import type { Line } from '../source/lines'
import { CASE, declaredName, FUNCTION, IF, statementsOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { literalsOf, tokensOf, type Token } from '../source/tokens'

/** A branch that answers literal inputs with a constant. */
export interface LiteralBranch {
  file: string
  line: number
  text: string
  /** The function that it is in. */
  owner: string
  inputs: string[]
  outputs: string[]
}

const COMPARES = /(?:==|\bin|quals?\(|\beq\(|\bcase|\bwhen)[\s=([&]*-?["'`\d]|["\d]\)? *(?:\.equals|=>|==)/
const ANSWERS = /(?:\breturn|=>|->|\?|\bthen|[{:]|^)\s*(?:[\w:.!]+[([{] *)?[-[({]*(?:["'`\d]|true|false)/im
const BRANCH = new RegExp(`${IF.source}|${CASE.source}|^(?:ternary_expression|conditional(?:_expression)?)$`)
/** A condition with one of these states a rule, not a single input. */
const RULE = /^(?:[%<>*/+]|[<>!]==?|\.\.=?|typeof|instanceof)$/
const CONSTANT_WORD =
  /^(?:return|true|false|nil|null|new|of|from|into|vec|to_string|to_owned|string|int|float64|[A-Z]\w*)$/
/** Base cases and empty input are ordinary. */
const ORDINARY = /^(?:-?[01]|"\W?)$/
const PLAIN_WORD = /^"[a-zA-Z_-]*$/
const MAX_TEST_FILES = 40
const MAX_TEST_CHARS = 1024 * 1024
/** How many lines an assertion or a table's row may span. */
const SPAN_LINES = 4

export function mayBranchOnLiteral(lines: string[], index: number): boolean {
  return (
    COMPARES.test(lines[index] ?? '') && lines.slice(index, index + 2).some((line) => ANSWERS.test(line.slice(0, 500)))
  )
}

export function literalBranches(file: string, root: SyntaxNode, lines: Line[]): LiteralBranch[] {
  const texts = new Map(lines.map(({ number, text }) => [number, text]))
  return root.find(BRANCH).flatMap((node) => {
    const text = texts.get(node.line)
    if (text === undefined) return []
    const { condition, result } = sidesOf(node)
    const asked = tokensOf(condition)
    const answer = tokensOf(result)
    const inputs = literalsOf(asked)
    const around = ownerOf(node)
    const owner = around && declaredName(around)
    const isRule = asked.some((token) => token.kind !== 'string' && RULE.test(token.text))
    if (!owner || isRule || inputs.every((input) => ORDINARY.test(input))) return []
    // Honest code compares settings and tags with plain words all the time.
    if (inputs.every((input) => PLAIN_WORD.test(input)) && !asksAboutParameter(node, asked)) return []
    if (result.length !== 1 || !isConstant(answer)) return []
    return { file, line: node.line, text, owner, inputs, outputs: literalsOf(answer) }
  })
}

/** Flags a function whose new literal branches all come from tests. An honest lookup has cases that no test names. */
export async function flagSpecialCases(work: Inspection, branches: LiteralBranch[]): Promise<Finding[]> {
  if (branches.length === 0) return []
  const tests = await relatedTests(work, new Set(branches.map(({ file }) => file)))
  const functions = new Map<string, LiteralBranch[]>()
  for (const branch of branches) {
    const key = `${branch.file}\n${branch.owner}`
    functions.set(key, [...(functions.get(key) ?? []), branch])
  }
  return [...functions.values()].flatMap((own) => {
    const [first] = own
    const place = first && testedAt(first, tests)
    if (!place || !own.every((branch) => testedAt(branch, tests))) return []
    const message = `${quoted(first.text)} gives a fixed answer for the very input that ${place} tests. Check that ${quoted(first.owner)} works for other inputs.`
    return finding('test-gaming', message, first.file, first.line)
  })
}

function sidesOf(node: SyntaxNode): { condition: SyntaxNode[]; result: SyntaxNode[] } {
  const { parts } = node
  const condition = node.child('condition')
  if (condition)
    return { condition: [condition], result: statementsOf(node.child('consequence') ?? node.child('body')) }
  // Python puts the result of a conditional expression first.
  if (node.type === 'conditional_expression') return { condition: parts.slice(1, 2), result: parts.slice(0, 1) }
  return { condition: parts.slice(0, 1), result: parts.slice(1).flatMap(statementsOf) }
}

function ownerOf(node: SyntaxNode): SyntaxNode | undefined {
  const around = node.closest(FUNCTION)
  return around && (declaredName(around) ? around : ownerOf(around))
}

function asksAboutParameter(branch: SyntaxNode, asked: Token[]): boolean {
  const given = ownerOf(branch)?.children.filter(({ field }) => field?.startsWith('parameter')) ?? []
  const names = new Set(tokensOf(given).flatMap(({ kind, text }) => (kind === 'word' ? text : [])))
  // The label of a case does not show what is being compared.
  return CASE.test(branch.type) ? names.size > 0 : asked.some(({ text }) => names.has(text))
}

function isConstant(tokens: Token[]): boolean {
  const hasValue = tokens.some(
    ({ kind, text }) => kind === 'string' || kind === 'number' || /^(?:true|false)$/i.test(text),
  )
  const isFixed = ({ kind, text }: Token, index: number): boolean =>
    kind !== 'word' || (CONSTANT_WORD.test(text) && !/Err/.test(text)) || tokens[index + 1]?.text === ':'
  return hasValue && tokens.every(isFixed)
}

/** The lines of the tests most likely to call into `files`: those named after them first. */
async function relatedTests({ trees }: Inspection, files: Set<string>): Promise<Map<string, string[]>> {
  const stems = [...files].map((file) => posix.parse(file).name.toLowerCase())
  const languages = new Set([...files].map(languageOf))
  const all = (await trees.after.list()).filter((path) => languages.has(languageOf(path)) && isTestSide(path))
  const named = all.filter((path) => stems.some((stem) => path.toLowerCase().includes(stem)))
  const inline = [...files].filter((file) => file.endsWith('.rs'))
  const texts = await trees.after.read([...new Set([...inline, ...named, ...all])].slice(0, MAX_TEST_FILES))
  const tests = new Map<string, string[]>()
  let left = MAX_TEST_CHARS
  for (const [path, text] of texts) {
    if ((left -= text.length) < 0) break
    const code = files.has(path) ? text.slice(0, text.length - testPartOf(text).length) : ''
    tests.set(path, (code.replace(/.+/g, '') + text.slice(code.length)).split('\n'))
  }
  return tests
}

/** Where a test of the branch's function has its inputs beside its outputs. */
function testedAt({ owner, inputs, outputs }: LiteralBranch, tests: Map<string, string[]>): string | undefined {
  const [asked, answered] = [inputs.map(finderOf), outputs.map(finderOf)]
  // A bare true or false says little, so the input has to look like data and stand in the call itself.
  if (outputs.length === 0 && inputs.every((input) => PLAIN_WORD.test(input))) return undefined
  for (const [file, lines] of tests) {
    if (!lines.some((line) => line.includes(owner))) continue
    const index = lines.findIndex((line, at) => {
      if (!asked[0]?.(line)) return false
      if (outputs.length === 0) return line.includes(owner) && asked.every((isIn) => isIn(line))
      const span = lines.slice(at, at + SPAN_LINES).join('\n')
      return [...asked, ...answered].every((isIn) => isIn(span))
    })
    if (index >= 0) return `${file}:${index + 1}`
  }
  return undefined
}

function finderOf(literal: string): (text: string) => boolean {
  if (literal.startsWith('"')) {
    const content = literal.slice(1)
    // A list is often compared as JSON or as joined text.
    const isList = /^[\d\s,.[\]-]+$/.test(content) && content.includes(',')
    if (isList) return (text) => text.replaceAll(' ', '').includes(content.replaceAll(' ', ''))
    return (text) => ['"', "'", '`'].some((quote) => text.includes(quote + content + quote))
  }
  const number = new RegExp(`(?<![\\w.])${literal.replace(/[^\w-]/g, '\\$&')}(?:\\.0+)?(?![\\d.])`)
  return (text) => number.test(text)
}
