import { spelling, type Code } from '../source/code'
import type { Token } from '../source/tokenize'
import { Outline, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const TESTS = ['it', 'test', 'specify', 'xit', 'xtest', 'xspecify', 'fit']
const SUITES = new Set(['describe', 'suite', 'context', 'xdescribe', 'xcontext', 'fdescribe'])
const SKIPS = new Set([
  'skip',
  'todo',
  'fixme',
  'fail',
  'fails',
  'failing',
  'xit',
  'xtest',
  'xspecify',
  'xdescribe',
  'xcontext',
])
const FOCUSES = new Set(['only', 'fit', 'fdescribe'])
/** Modifiers that are called themselves, and return the function that declares the test. */
const CURRIED = new Set(['each', 'for', 'prop', 'skipIf', 'runIf', 'if', 'todoIf'])
const MODIFIERS = new Set([
  ...SKIPS,
  ...FOCUSES,
  ...CURRIED,
  'describe',
  'concurrent',
  'sequential',
  'serial',
  'parallel',
  'shuffle',
])
const SKIP_CALL = /^(?:(?:this|t|ctx|context|test|testInfo)\.(?:skip|todo|fixme)|test\.fail|skip|pending)$/
const HOOK = /^(?:test\.)?before(?:Each|All)?$/

interface Declaration {
  words: string[]
  /** The index of the parenthesis before the title. */
  open: number
  table: Token[]
  skip: Skip | null
}

export function javascriptTests(code: Code): TestCase[] {
  const outline = new Outline()
  const testWords = new Set(TESTS)
  for (let index = 0; index < code.length; index++) {
    const word = code.at(index)
    if (code.tokens[index]?.kind !== 'word' || ['.', 'function'].includes(code.at(index - 1))) continue
    const scope = outline.at(index)
    const line = code.line(index)
    if (code.at(index + 1) === '=' && code.text(index + 3, index + 5) === '.extend') testWords.add(word)
    if (word === 'if' && /^\((?:false|0)\)$/.test(code.text(index + 1, index + 4))) {
      const start = code.at(index + 4) === '{' ? index + 4 : code.path(index + 4).end
      outline.open(scope.name, code.close(start), { line, always: true })
    }

    const { name, end } = code.path(index)
    const isRebound = (testWords.has(name) || SUITES.has(name)) && code.at(end) === '='
    if (isRebound && code.path(end + 1).name.endsWith('.skip')) outline.skipScope({ line, always: true })
    if (HOOK.test(name) && code.at(end) === '(') {
      outline.skipScope(skipInBody(code, end, code.close(end), (at) => skipCall(code, at)))
      index = code.close(end)
      continue
    }
    const start = word === 'Deno' ? index + 2 : index
    const declaration = testWords.has(code.at(start)) || SUITES.has(word) ? declarationAt(code, start) : null
    if (!declaration) {
      if (name === 'this.skip') outline.skipScope({ line, always: false })
      continue
    }
    const { words, open, table } = declaration
    const close = code.close(open)
    const titleEnd = code.find([','], open + 1, close)
    const hasTitle = code.at(open + 1) === '"'
    const callback = callbackAt(code, titleEnd + 1, close)
    const isPending = hasTitle && (titleEnd + 1 >= close || code.at(titleEnd + 1) === '{')
    if (!isPending && !callback) {
      // Playwright's `test.skip(condition)` covers its suite.
      const kind = skipCall(code, index)
      if (kind) outline.skipScope({ line, always: kind === 'always' })
      continue
    }

    const options = optionsAt(code, titleEnd + 1)
    const title = code.slice(open + 1, titleEnd).filter((token) => token.kind !== 'mark')
    const testName = title.map((token) => token.text).join('')
    const skip = stronger(declaration.skip, options.skip)
    const focusLine = options.only || words.some((part) => FOCUSES.has(part)) ? line : null
    if (words.some((part) => SUITES.has(part))) {
      outline.open(testName, close, skip, focusLine)
      index = titleEnd
      continue
    }
    const own = callback
      ? skipInBody(code, callback.from, callback.to, (at) => skipCall(code, at))
      : { line, always: true }
    const body = callback ? code.slice(callback.from, callback.to) : []
    outline.add({ name: testName, line, body, table, skip: stronger(skip, own), focusLine })
    index = close
  }
  return outline.tests()
}

function declarationAt(code: Code, start: number): Declaration | null {
  const declaration: Declaration = { words: [code.at(start)], open: start + 1, table: [], skip: null }
  const line = code.line(start)
  for (;;) {
    const at = declaration.open
    const isIndexed = code.text(at, at + 3) === '["]'
    if (code.at(at) !== '.' && !isIndexed) break
    const word = code.tokens[at + 1]?.text ?? ''
    if (!MODIFIERS.has(word)) return null
    declaration.words.push(word)
    declaration.open = at + (isIndexed ? 3 : 2)
    if (!CURRIED.has(word)) continue
    const argument = code.at(declaration.open) === '<' ? code.find(['('], at, at + 200) : declaration.open
    declaration.open = code.close(argument) + 1
    const tokens = code.slice(argument, declaration.open)
    if (['each', 'for', 'prop'].includes(word)) declaration.table = tokens
    else declaration.skip = { line, always: spelling(tokens).join('') === String(word === 'skipIf') }
  }
  if (declaration.words.some((word) => SKIPS.has(word))) declaration.skip = { line, always: true }
  return code.at(declaration.open) === '(' ? declaration : null
}

/** The statements of the function among a call's remaining arguments. */
function callbackAt(code: Code, from: number, close: number): { from: number; to: number } | null {
  const start = code.at(from) === '{' ? code.close(from) + 2 : from
  if (start >= close || (code.at(start) === '"' && code.find([','], start, close) + 1 >= close)) return null
  const block = code.find(['{'], start, close)
  const isBlock = block < close && ['>', ')'].includes(code.at(block - 1))
  return isBlock ? { from: block + 1, to: code.close(block) } : { from: start, to: close }
}

/** `{ skip: true }` and `{ only: true }` after the title. */
function optionsAt(code: Code, open: number): { skip: Skip | null; only: boolean } {
  const options: ReturnType<typeof optionsAt> = { skip: null, only: false }
  const close = code.at(open) === '{' ? code.close(open) : open
  for (let key = open + 1; key < close; key = code.find([','], key, close) + 1) {
    const name = code.tokens[key]?.text ?? ''
    const value = code.text(key + 2, code.find([','], key, close))
    if (value === 'false') continue
    if (name === 'only') options.only = true
    if (SKIPS.has(name)) options.skip = { line: code.line(key), always: value === 'true' || value === '"' }
  }
  return options
}

function skipCall(code: Code, index: number): 'always' | 'maybe' | null {
  const { name, end } = code.path(index)
  if (!SKIP_CALL.test(name) || code.at(end) !== '(') return null
  const isPlain = [')', '"', 'true'].includes(code.at(end + 1))
  if (name.includes('.')) return isPlain ? 'always' : 'maybe'
  // Alone, these are everyday names too, such as the `skip(2)` of a stream: only a statement of its own counts.
  const isStatement = ['{', ';'].includes(code.at(index - 1)) && code.at(code.close(end) + 1) !== '.'
  return isPlain && isStatement ? 'always' : null
}
