import { argumentsOf, statementsOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf, tokensOf } from '../source/tokens'
import { Scope, skipAt, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const TEST = /^([xf]?)(?:it|specify|example|scenario|test|its)$/
const SUITE = /^([xf]?)(?:describe|context|feature)$/
const SKIP_CALL = /^(?:skip|pending|omit)$/
const HOLDS_STATEMENTS = /^(?:body_statement|block_body|then|else|begin)$/

export function rubyTests(root: SyntaxNode): TestCase[] {
  const file = new Scope()
  visit(root, file)
  return file.tests()
}

function visit(node: SyntaxNode, scope: Scope): void {
  const name = node.child('name')?.text ?? ''
  if (node.type === 'method') {
    const body = statementsOf(node.child('body'))
    if (name === 'setup') scope.skipAll(skipIn(body))
    if (name.startsWith('test_')) scope.add({ name, node, body, skip: skipIn(body) })
    return
  }
  const isOwnCall = node.type === 'call' && [undefined, 'RSpec'].includes(node.child('receiver')?.text)
  const inner = node.type === 'class' ? scope.open(name, null) : isOwnCall ? declare(node, scope) : scope
  if (inner) for (const part of node.parts) visit(part, inner)
}

/** Adds the test or opens the suite that a call declares, and returns the scope of any declarations inside it. */
function declare(call: SyntaxNode, scope: Scope): Scope | null {
  const word = call.child('method')?.text ?? ''
  const block = call.child('block')
  const body = statementsOf(block)
  if (word === 'before' || word === 'setup') {
    scope.skipAll(skipIn(body))
    return null
  }
  const suite = SUITE.exec(word)
  const declared = suite ?? TEST.exec(word)
  const [title, ...metadata] = argumentsOf(call)
  if ((!declared && !SKIP_CALL.test(word)) || (!block && title?.type !== 'string')) return scope

  const marked = metadata.map((entry) => {
    const code = codeOf(entry)
    if (/^(?::(?:skip|pending)|(?:skip|pending):(?:true|"))$/.test(code)) return skipAt(call)
    return /^(?:skip|pending|if|unless):(?!false)/.test(code) ? skipAt(call, entry.text) : null
  })
  const skip = !declared || declared[1] === 'x' || !block ? skipAt(call) : marked.reduce(stronger, null)
  const isFocused = declared?.[1] === 'f' || metadata.some((entry) => /^(?::focus|focus:true)$/.test(codeOf(entry)))
  const focusLine = isFocused ? call.line : null
  const name = tokensOf(title ? [title] : body)
    .flatMap(({ kind, text }) => (kind === 'mark' && text.length < 3 ? [] : text))
    .join(' ')
  if (suite) return scope.open(name, skip, focusLine)
  scope.add({ name, node: call, body, skip: stronger(skip, skipIn(body)), focusLine })
  return null
}

function skipIn(body: SyntaxNode[]): Skip | null {
  const skipOf = (node: SyntaxNode): Skip | null => {
    const word = node.child('receiver') ? '' : (node.child('method') ?? node).text
    const isStatement = node.field === 'body' || HOLDS_STATEMENTS.test(node.parent?.type ?? '')
    return isStatement && SKIP_CALL.test(word) ? skipAt(node) : null
  }
  // A call without arguments looks like a variable.
  return skipInBody(body, skipOf, /^(?:call|identifier)$/)
}
