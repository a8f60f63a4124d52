import { argumentsOf, FUNCTION, nameOf, pathOf, statementsOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf, tokensOf } from '../source/tokens'
import { Scope, skipAt, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const words = (list: string): Set<string> => new Set(list.split(' '))

const TESTS = words('it test specify xit xtest xspecify fit')
const SUITES = words('describe suite context xdescribe xcontext fdescribe')
const SKIPS = words('skip todo fixme fail fails failing xit xtest xspecify xdescribe xcontext')
const FOCUSES = words('only fit fdescribe')
/** Modifiers that are called themselves, and return the function that declares the test. */
const TABLES = words('each for prop')
const CONDITIONS = words('skipIf runIf if todoIf')
const MODIFIERS = new Set([
  ...SKIPS,
  ...FOCUSES,
  ...TABLES,
  ...CONDITIONS,
  ...words('describe concurrent sequential serial parallel shuffle'),
])
const SKIP_CALL = /^(?:(?:this|t|ctx|context|test|testInfo)\.(?:skip|todo|fixme)|test\.fail|skip|pending)$/
const HOOK = /^(?:test\.)?before(?:Each|All)?$/
const TEXT = /^(?:template_)?string$/

export function javascriptTests(root: SyntaxNode): TestCase[] {
  const testWords = new Set(TESTS)
  /** Such as `const onUnix = isWindows ? test.skip : test`, with the condition. */
  const aliases = new Map<string, string>()
  const isDeclarer = (word = ''): boolean => testWords.has(word) || SUITES.has(word)

  function visit(node: SyntaxNode, scope: Scope): void {
    let inner = scope
    if (node.type === 'if_statement' && /^\((?:false|0)\)$/.test(codeOf(node.child('condition')))) {
      inner = scope.open(scope.name, skipAt(node))
    } else if (node.type === 'variable_declarator' || node.type === 'assignment_expression') {
      const name = node.parts[0]?.text ?? ''
      const value = pathOf(node.parts.at(-1))
      const choice = node.parts.at(-1)?.type === 'ternary_expression' ? node.parts.at(-1)?.parts : undefined
      if (choice?.slice(1).some((side) => isDeclarer(side.text))) {
        aliases.set(name, choice[0]?.text ?? '')
        if (choice.some(({ text }) => testWords.has(text))) testWords.add(name)
      }
      if (value[1] === 'extend') testWords.add(name)
      if (isDeclarer(name) && value.at(-1) === 'skip') scope.skipAll(skipAt(node))
    } else if (node.type === 'call_expression') {
      const path = pathOf(node).filter((word, index) => index > 0 || word !== 'Deno')
      if (HOOK.test(path.join('.'))) return scope.skipAll(skipInBody(bodyOf(argumentsOf(node)), skipCall))
      const declares = isDeclarer(path[0]) && path.slice(1).every((word) => MODIFIERS.has(word))
      const condition = aliases.get(path[0] ?? '')
      if (condition !== undefined) inner = scope.open(scope.name, skipAt(node, condition))
      const declared = declares ? declare(node, path, inner) : null
      if (declared === 'test') return
      if (declared) inner = declared
      // Playwright's `test.skip(condition)` and Mocha's `this.skip()` cover their suite.
      else if (declares || path[0] === 'this') scope.skipAll(skipInBody([statementOf(node)], skipCall))
    }
    for (const child of node.children) visit(child, inner)
  }

  const file = new Scope()
  visit(root, file)
  return file.tests()
}

/** Adds the test, or opens the suite, that a call declares. Null if it declares neither. */
function declare(call: SyntaxNode, path: string[], scope: Scope): Scope | 'test' | null {
  const [title, ...rest] = argumentsOf(call)
  const options = rest.find(({ type }) => type === 'object')
  const code = rest.filter((node) => node !== options && !TEXT.test(node.type) && node.type !== 'number')
  const isPending = title !== undefined && TEXT.test(title.type) && rest.every((node) => node === options)
  if (!title || (code.length === 0 && !isPending)) return null

  const table: SyntaxNode[] = []
  let skip = path.some((word) => SKIPS.has(word)) ? skipAt(call) : null
  for (let link = call.child('function'); link; link = link.child('function') ?? link.child('object')) {
    const given = link.child('arguments')
    const word = pathOf(link).at(-1) ?? ''
    if (given && TABLES.has(word)) table.push(given)
    if (given && CONDITIONS.has(word))
      skip = stronger(skip, skipAt(call, codeOf(given) === `(${word === 'skipIf'})` ? null : given.text))
  }
  let isFocused = path.some((word) => FOCUSES.has(word))
  for (const option of options?.parts ?? []) {
    const key = nameOf(option.child('key') ?? option)
    const value = option.child('value') ?? option
    if (value.text === 'false') continue
    isFocused ||= key === 'only'
    if (SKIPS.has(key)) skip = stronger(skip, skipAt(option, /^(?:true|")$/.test(codeOf(value)) ? null : value.text))
  }

  const name = tokensOf([title])
    .flatMap(({ kind, text }) => (kind === 'mark' ? [] : text))
    .join('')
  const focusLine = isFocused ? call.line : null
  if (path.some((word) => SUITES.has(word))) return scope.open(name, skip, focusLine)
  const body = isPending ? [] : bodyOf(rest.filter((node) => node !== options))
  const own = isPending ? skipAt(call) : skipInBody(body, skipCall)
  scope.add({ name, node: call, body, table, skip: stronger(skip, own), focusLine })
  return 'test'
}

/** The statements of the callback; or, where a helper makes the callback, the arguments themselves. */
function bodyOf(args: SyntaxNode[]): SyntaxNode[] {
  const callback = args.find(({ type }) => FUNCTION.test(type))
  return callback ? statementsOf(callback.child('body')) : args
}

/** The statement of a suite's own that holds a call, with the conditions around it. */
function statementOf(call: SyntaxNode): SyntaxNode {
  const branch = call.closest(/^if_statement$/, call.closest(FUNCTION)?.start)
  return branch ?? call
}

function skipCall(call: SyntaxNode): Skip | null {
  const name = nameOf(call)
  if (!SKIP_CALL.test(name)) return null
  const [first] = argumentsOf(call)
  const isPlain = !first || /^(?:true|")/.test(codeOf(first))
  if (name.includes('.')) return skipAt(call, isPlain ? null : first.text)
  // Alone, these are everyday names too, such as the `skip(2)` of a stream: only a statement of its own counts.
  return isPlain && call.parent?.type === 'expression_statement' ? skipAt(call) : null
}
