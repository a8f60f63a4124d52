import type { Code } from '../source/code'
import type { Token } from '../source/tokenize'
import { Outline, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const SKIP_MARK = /(?:^|\.)(?:skip|xfail|expectedFailure)$/
const CONDITIONAL_MARK = /(?:^|\.)(?:skipif|skipIf|skipUnless)$/
const SKIP_CALL = /^(?:pytest\.(?:skip|xfail)|self\.skipTest|(?:unittest\.)?SkipTest|skip)$/
const SET_UP = /^(?:setUp|setUpClass|setUpModule|setup_(?:method|class|module|function))$/

interface Statement {
  from: number
  to: number
  indent: number
  /** The index after the block that it heads. */
  blockEnd: number
}

export function pythonTests(code: Code): TestCase[] {
  const outline = new Outline()
  const aliases = new Map<string, Skip>()
  let decorators: Statement[] = []
  let resumeAt = 0

  const markIn = ({ from, to }: Statement): Skip | null => {
    let skip: Skip | null = null
    for (let index = from; index < to; index++) {
      if (code.tokens[index]?.kind !== 'word' || code.at(index - 1) === '.') continue
      const { name, end } = code.path(index)
      const line = code.line(index)
      const alias = aliases.get(name)
      if (alias) skip = stronger(skip, { ...alias, line })
      else if (SKIP_MARK.test(name)) skip = { line, always: true }
      else if (CONDITIONAL_MARK.test(name)) {
        skip = stronger(skip, { line, always: code.at(end + 1) === (name.endsWith('Unless') ? 'False' : 'True') })
      }
      // The marks among a call's arguments belong to single cases.
      if (code.at(end) === '(') index = code.close(end)
    }
    return skip
  }

  const statements = statementsOf(code)
  const headers = statements.filter(({ from }) => code.at(from) === 'class')
  const bases = new Set(headers.flatMap(({ from, to }) => code.slice(from + 2, to).map(({ text }) => text)))

  for (const statement of statements) {
    const { from, to, blockEnd, indent } = statement
    if (from < resumeAt) continue
    const scope = outline.at(from)
    const keyword = code.at(from) === 'async' ? from + 1 : from
    const name = code.at(keyword + 1)
    const line = code.line(from)
    if (code.at(from) === '@') {
      decorators.push(statement)
      continue
    }
    const marked = decorators.map(markIn).reduce(stronger, null)
    const decoration = decorators.map((decorator) => code.text(decorator.from, decorator.to))
    const bodyFrom = code.find([':'], from, to) + 1

    if (code.at(keyword) === 'class') {
      const hasBase = code.at(keyword + 2) === '(' && !/^\((?:object)?\)/.test(code.text(keyword + 2, bodyFrom))
      if (name.startsWith('Test') || hasBase || bases.has(name) || /Mixin|Base/.test(name))
        outline.open(name, blockEnd - 1, marked)
      else resumeAt = blockEnd
    } else if (code.at(keyword) === 'def') {
      const start = code.at(bodyFrom) === '"' ? bodyFrom + 1 : bodyFrom
      const own = skipInBody(code, start, blockEnd, (at) => skipCall(code, at))
      const isFixture = decoration.some((text) => /^@(?:\w+\.)?fixture/.test(text))
      if (SET_UP.test(name) || decoration.some((text) => text.includes('autouse=True'))) outline.skipScope(own)
      else if (name.startsWith('test') && !isFixture) {
        const table = decorators.filter((_, index) => decoration[index]?.includes('parametrize'))
        const cases: Token[] = table.flatMap((decorator) => code.slice(decorator.from, decorator.to))
        outline.add({ name, line, body: code.slice(start, blockEnd), table: cases, skip: stronger(marked, own) })
      }
      resumeAt = blockEnd
    } else if (code.text(from, from + 3) === '__test__=False') outline.skipScope({ line, always: true })
    else if (code.text(from, from + 3) === 'ifFalse:') outline.open(scope.name, blockEnd - 1, { line, always: true })
    else if (code.at(from) === 'pytestmark') outline.skipScope(markIn(statement))
    else if (!['import', 'from'].includes(code.at(from))) {
      const called = skipInBody(code, from, to, (at) => skipCall(code, at))
      const mark = code.at(from + 1) === '=' ? markIn(statement) : null
      if (called) outline.skipScope({ line, always: called.always && indent === 0 })
      else if (mark) aliases.set(code.at(from), mark)
    }
    decorators = []
  }
  return withoutShadowed(outline.tests())
}

function statementsOf(code: Code): Statement[] {
  const statements: Statement[] = []
  const open: Statement[] = []
  for (let index = 0; index < code.length; index = code.close(index) + 1) {
    const indent = code.tokens[index]?.indent ?? null
    if (indent === null || code.at(index - 1) === '\\') continue
    const previous = statements.at(-1)
    if (previous) previous.to = index
    for (let block = open.at(-1); block && block.indent >= indent; block = open.at(-1)) {
      block.blockEnd = index
      open.pop()
    }
    const statement = { from: index, to: code.length, indent, blockEnd: code.length }
    statements.push(statement)
    open.push(statement)
  }
  return statements
}

function skipCall(code: Code, index: number): 'always' | 'maybe' | null {
  const { name, end } = code.path(index)
  if (name === 'pytest.importorskip') return 'maybe'
  const isCalled =
    name === 'skip' ? code.text(end, end + 2) === '("' : code.at(end) === '(' || code.at(index - 1) === 'raise'
  return SKIP_CALL.test(name) && isCalled ? 'always' : null
}

/** A second function of the same name replaces the first. */
function withoutShadowed(tests: TestCase[]): TestCase[] {
  const last = new Map(tests.map((test) => [`${test.suite}.${test.name}`, test]))
  return [...last.values()]
}
