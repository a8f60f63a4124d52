import { argumentsOf, nameOf, pathOf, statementsOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf } from '../source/tokens'
import { Scope, skipAt, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const TEST_ANNOTATION = /^(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property)$/
const ASSUMPTION =
  /(?:^|\.)(assume(?:True|False|That|NotNull)|SkipException|TestAbortedException)$|^Assumptions\.abort$/

export function javaTests(root: SyntaxNode): TestCase[] {
  const file = new Scope()
  visit(root, file, false)
  return file.tests()
}

function visit(node: SyntaxNode, scope: Scope, isJUnit3: boolean): void {
  const modifiers = node.children.find(({ type }) => type === 'modifiers')
  const annotations = modifiers?.parts ?? []
  const name = node.child('name')?.text ?? ''
  if (node.type !== 'method_declaration') {
    const isClass = node.type === 'class_declaration'
    const inner = isClass ? scope.open(name, skipOf(annotations)) : scope
    const namesTests = isClass ? /Test(?:Case)?$/.test(codeOf(node.child('superclass'))) : isJUnit3
    return node.parts.forEach((part) => visit(part, inner, namesTests))
  }
  const body = statementsOf(node.child('body'))
  const own = skipInBody(body, assumption)
  const labels = annotations.map(labelOf)
  // JUnit passes over private and static methods without a word.
  const isHidden = modifiers?.children.some(({ type }) => type === 'private' || type === 'static')
  const isNamed = isJUnit3 && name.startsWith('test') && codeOf(node.child('parameters')) === '()'
  if (labels.some((label) => label.startsWith('Before'))) scope.skipAll(own)
  else if (!isHidden && (isNamed || labels.some((label) => TEST_ANNOTATION.test(label)))) {
    const table = annotations.filter((entry) => labelOf(entry).endsWith('Source') || /\(expected/.test(codeOf(entry)))
    const line = node.child('name')?.line ?? node.line
    scope.add({ name, node, line, body, table, skip: stronger(skipOf(annotations), own) })
  }
}

function labelOf(annotation: SyntaxNode): string {
  return pathOf(annotation.child('name')).at(-1) ?? ''
}

function skipOf(annotations: SyntaxNode[]): Skip | null {
  const skips = annotations.map((annotation) => {
    const label = labelOf(annotation)
    if (label === 'Disabled' || label === 'Ignore' || codeOf(annotation).includes('enabled=false'))
      return skipAt(annotation)
    return /^(?:Disabled|Enabled)/.test(label) ? skipAt(annotation, annotation.text) : null
  })
  return skips.reduce(stronger, null)
}

function assumption(call: SyntaxNode): Skip | null {
  const name = nameOf(call)
  if (!ASSUMPTION.test(name)) return null
  const isCertain = !/assume[A-Z]/.test(name) || argumentsOf(call)[0]?.text === String(name.endsWith('False'))
  return skipAt(call, isCertain ? null : call.text)
}
