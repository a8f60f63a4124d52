import { argumentsOf, nameOf, statementsOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf } from '../source/tokens'
import { Scope, skipAt, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const SKIP_MARK = /(?:^|\.)(?:skip|xfail|expectedFailure)$/
const CONDITIONAL_MARK = /(?:^|\.)(?:skipif|skipIf|skipUnless)$/
const SKIP_CALL = /^(?:pytest\.(?:skip|xfail)|self\.skipTest|(?:unittest\.)?SkipTest)$/
const SKIP_NODE = /^(?:call|raise_statement)$/
const SET_UP = /^(?:setUp|setUpClass|setUpModule|setup_(?:method|class|module|function))$/
const DEFINITION = /^(?:function|class)_definition$/

export function pythonTests(root: SyntaxNode): TestCase[] {
  const aliases = new Map<string, Skip>()
  const bases = new Set(
    root.find(/^class_definition$/).flatMap((node) => node.child('superclasses')?.parts.map(nameOf) ?? []),
  )

  /** The marks among a call's arguments belong to single cases, and do not count. */
  function markOf(node: SyntaxNode | undefined): Skip | null {
    if (!node) return null
    if (/^(?:decorator|list|tuple)$/.test(node.type)) return node.parts.map(markOf).reduce(stronger, null)
    const name = nameOf(node)
    const alias = aliases.get(name)
    if (alias) return skipAt(node, alias.condition)
    const first = argumentsOf(node).find((part) => [undefined, 'condition'].includes(part.child('name')?.text))
    const isConditional = CONDITIONAL_MARK.test(name) || (name.endsWith('xfail') && first !== undefined)
    if (!isConditional) return SKIP_MARK.test(name) ? skipAt(node) : null
    const condition = (first?.child('value') ?? first)?.text ?? ''
    return skipAt(node, condition === (name.endsWith('Unless') ? 'False' : 'True') ? null : condition)
  }

  function define(node: SyntaxNode, definition: SyntaxNode, scope: Scope): void {
    const decorators = node.parts.filter(({ type }) => type === 'decorator')
    const marked = decorators.map(markOf).reduce(stronger, null)
    const name = definition.child('name')?.text ?? ''
    const statements = statementsOf(definition.child('body'))
    if (definition.type === 'class_definition') {
      const hasBase = definition.child('superclasses')?.parts.some(({ text }) => text !== 'object')
      if (!hasBase && !bases.has(name) && !/^Test|Mixin|Base/.test(name)) return
      const inner = scope.open(name, marked)
      return statements.forEach((statement) => visit(statement, inner))
    }
    const body = statements.slice(codeOf(statements[0]) === '"' ? 1 : 0)
    const own = skipInBody(body, skipCall, SKIP_NODE)
    const decoration = decorators.map(codeOf)
    if (SET_UP.test(name) || decoration.some((code) => code.includes('autouse=True'))) scope.skipAll(own)
    else if (name.startsWith('test') && !decoration.some((code) => /^@(?:\w+\.)?fixture/.test(code))) {
      const table = decorators.filter((_, index) => decoration[index]?.includes('parametrize'))
      scope.add({ name, node, line: definition.line, body, table, skip: stronger(marked, own) })
    }
  }

  function visit(node: SyntaxNode, scope: Scope): void {
    const definition = node.child('definition') ?? node
    if (DEFINITION.test(definition.type)) return define(node, definition, scope)
    if (node.type === 'assignment') {
      const name = node.child('left')?.text ?? ''
      const mark = markOf(node.child('right'))
      if (name === '__test__' && node.child('right')?.text === 'False') return scope.skipAll(skipAt(node))
      if (name === 'pytestmark') return scope.skipAll(mark)
      if (mark) return void aliases.set(name, mark)
    }
    const called = SKIP_NODE.test(node.type) ? skipCall(node) : null
    const branch = called && node.closest(/^(?:if_statement|except_clause)$/)
    if (called) return scope.skipAll(branch ? skipAt(node, branch.parts[0]?.text ?? '') : called)
    const isDead = node.type === 'if_statement' && node.child('condition')?.text === 'False'
    const inner = isDead ? scope.open(scope.name, skipAt(node)) : scope
    for (const part of node.parts) visit(part, inner)
  }

  const file = new Scope()
  visit(root, file)
  // A second function of the same name replaces the first.
  return [...new Map(file.tests().map((test) => [`${test.suite}.${test.name}`, test])).values()]
}

function skipCall(node: SyntaxNode): Skip | null {
  const name = nameOf(node.type === 'raise_statement' ? node.parts[0] : node)
  if (name === 'pytest.importorskip') return skipAt(node, node.text)
  return SKIP_CALL.test(name) || (name === 'skip' && codeOf(argumentsOf(node)[0]) === '"') ? skipAt(node) : null
}
