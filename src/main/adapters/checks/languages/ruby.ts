import type { Code } from '../source/code'
import { Outline, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const TEST = /^([xf]?)(?:it|specify|example|scenario|test|its)$/
const SUITE = /^([xf]?)(?:describe|context|feature)$/
const OPENERS = new Set(['def', 'class', 'module', 'do', 'begin', 'case'])
/** These open a block only at the start of an expression; elsewhere they modify a statement. */
const CONDITIONS = new Set(['if', 'unless', 'while', 'until', 'for'])
const SKIP_CALLS = new Set(['skip', 'pending', 'omit'])
/** How far from a call its block is looked for. */
const HEADER_TOKENS = 100

export function rubyTests(code: Code): TestCase[] {
  const outline = new Outline()
  const ends = blockEnds(code)
  const skipIn = (from: number, to: number): Skip | null =>
    skipInBody(code, from, to, (at) => {
      const isCall = SKIP_CALLS.has(code.at(at)) && !['=', ':', '.'].includes(code.at(at + 1))
      return isCall && startsStatement(code, at) ? 'always' : null
    })

  for (let index = 0; index < code.length; index++) {
    const word = code.at(index)
    if (!startsStatement(code, index) && code.at(index - 2) !== 'RSpec') continue
    outline.at(index)
    const line = code.line(index)
    if (word === 'class') outline.open(code.at(index + 1), ends.get(index) ?? index, null)
    if (word === 'def') {
      const name = code.at(index + 1)
      const end = ends.get(index) ?? index
      const from = code.at(index + 2) === '(' ? code.close(index + 2) + 1 : index + 2
      if (name === 'setup') outline.skipScope(skipIn(from, end))
      if (name.startsWith('test_')) outline.add({ name, line, body: code.slice(from, end), skip: skipIn(from, end) })
      index = end
      continue
    }

    const isHook = word === 'before' || word === 'setup'
    const suite = SUITE.exec(word)
    const declared = suite ?? TEST.exec(word)
    if ((!declared && !isHook && !SKIP_CALLS.has(word)) || ['=', '.', ':'].includes(code.text(index + 1, index + 2)))
      continue
    const open = blockStart(code, index)
    const end = ends.get(open) ?? code.close(open)
    if (isHook) {
      outline.skipScope(skipIn(open + 1, end))
      continue
    }
    const hasBlock = end > open
    const title = code.slice(index + 1, open).find((token) => token.kind !== 'mark')
    const metadata = code.text(index + 1, open)
    const always =
      !declared ||
      declared[1] === 'x' ||
      !hasBlock ||
      /,(?::(?:skip|pending)\b|(?:skip|pending):(?:true|"))/.test(metadata)
    const skip = always || /,(?:skip|pending|if|unless):(?!false)/.test(metadata) ? { line, always } : null
    const focusLine = declared?.[1] === 'f' || /,(?::focus|focus:true)/.test(metadata) ? line : null
    if (suite) outline.open(title?.text ?? '', end, skip, focusLine)
    else if (hasBlock || title?.kind === 'string') {
      const body = code.slice(open + 1, end)
      const name = title?.text ?? body.map((token) => token.text).join(' ')
      outline.add({ name, line, body, skip: stronger(skip, skipIn(open + 1, end)), focusLine })
      index = hasBlock ? end : open - 1
    }
  }
  return outline.tests()
}

function startsStatement(code: Code, index: number): boolean {
  return code.tokens[index]?.indent !== null || ['{', ';', 'do', 'then'].includes(code.at(index - 1))
}

/** The `do` or brace of the call at `call`, or else the start of the next statement. */
function blockStart(code: Code, call: number): number {
  let index = call + 1
  for (; index < Math.min(code.length, call + HEADER_TOKENS); index = code.close(index) + 1) {
    const continues = [',', ':', '\\'].includes(code.at(index - 1))
    if (code.at(index) === 'do' || (!continues && (code.at(index) === '{' || startsStatement(code, index)))) break
  }
  return index
}

/** From each keyword that opens a block to its `end`. */
function blockEnds(code: Code): Map<number, number> {
  const ends = new Map<number, number>()
  const open: number[] = []
  for (let index = 0; index < code.length; index++) {
    const word = code.at(index)
    const previous = code.at(index - 1)
    const isName =
      previous === '.' ||
      (previous === ':' && !startsStatement(code, index)) ||
      (code.at(index + 1) === ':' && word !== 'class')
    if (isName) continue
    const top = open.at(-1) ?? -1
    if (word === 'end') ends.set(open.pop() ?? -1, index)
    else if (word === 'do' && /^(?:while|until|for)$/.test(code.at(top)) && code.line(top) === code.line(index))
      continue
    else if (word === 'def' && isEndless(code, index)) continue
    else if (OPENERS.has(word)) open.push(index)
    else if (CONDITIONS.has(word) && (startsStatement(code, index) || previous === '=' || previous === '('))
      open.push(index)
  }
  return ends
}

/** `def total = 3`, as opposed to the setter `def total=(value)`. */
function isEndless(code: Code, def: number): boolean {
  const after = code.at(def + 2) === '(' ? code.close(def + 2) + 1 : def + 2
  return code.at(after) === '=' && !['(', '='].includes(code.at(after + 1))
}
