import { nameOf, statementsOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf } from '../source/tokens'
import { Scope, skipAt, skipInBody, type TestCase } from './test-case'

const TEST_NAME = /^(?:Test|Fuzz|Example)(?![a-z])/
const BUILD_TAG = /^\/\/(?:go:build| ?\+build) (?!go1\.\d+\s*$)/
const TEST_PARAMETER = /^\(\w*\*(?:\w+\.)?[TF],?\)$/
/** Only testify's suites and gocheck run methods. */
const SUITE_LIBRARY = /\/suite"|check\.v1"/

export function goTests(root: SyntaxNode): TestCase[] {
  const file = new Scope()
  const packageStart = root.parts[0]?.start ?? 0
  const tag = root.children.find((node) => node.start < packageStart && BUILD_TAG.test(node.text))
  if (tag) file.skipAll(skipAt(tag, /\bignore\b/.test(tag.text) ? null : tag.text))
  const importsSuites = root.parts.some(({ type, text }) => type === 'import_declaration' && SUITE_LIBRARY.test(text))

  for (const node of root.find(/^(?:function|method)_declaration$/)) {
    const name = node.child('name')?.text ?? ''
    if (!TEST_NAME.test(name) || node.child('result')) continue
    const parameters = codeOf(node.child('parameters'))
    const handle = /\w+/.exec(parameters)?.[0]
    const suite = node.child('receiver')?.find(/^type_identifier$/)[0]?.text ?? ''
    const body = statementsOf(node.child('body'))
    if (name === 'TestMain' && parameters.includes('.M')) {
      // A TestMain that never hands `m` on, nor runs it, runs no test.
      if (!body.some((statement) => statement.find(/^identifier$/).some(({ text }) => text === handle)))
        file.skipAll(skipAt(node))
      continue
    }
    // An example is run only if it states its output.
    const output = node.find(/^comment$/).filter(({ text }) => /^\/[/*]\s*(?:unordered )?output:/i.test(text))
    const isRun = suite
      ? name.startsWith('Test') && /^\(\)$|\bC\)$/.test(parameters) && (importsSuites || /suite/i.test(suite))
      : TEST_PARAMETER.test(parameters) || (name.startsWith('Example') && output.length > 0)
    if (!isRun) continue
    const skip = skipInBody(body, (call) => {
      const [, owner] = /^(\w+|\w+\.T)\.Skip(?:f|Now)?$/.exec(nameOf(call)) ?? []
      return owner && ([handle, 't', 'tb'].includes(owner) || owner.endsWith('.T')) ? skipAt(call) : null
    })
    file.add({ name, suite, node, body, table: output, skip })
  }
  return file.tests()
}
