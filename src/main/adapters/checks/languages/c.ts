import { argumentsOf, declaredName, nameOf, statementsOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { Scope, skipAt, skipInBody, type TestCase } from './test-case'

const TEST_NAME = /^test|_tests?$/i
const REGISTERS = /^(?:RUN_TEST|mu_run_test|cmocka_unit_test\w*|tcase_add_test)$/
const DECLARES = /^(?:TEST|TEST_F|TEST_CASE|Test|START_TEST|CTEST)$/
const SKIP_CALL = /^(?:TEST_IGNORE(?:_MESSAGE)?|skip|SKIP|cr_skip_test|g_test_skip)$/

/** C has no one framework: a test is a function that is named or registered as one, or else the whole program. */
export function cTests(root: SyntaxNode, path: string): TestCase[] {
  const file = new Scope()
  const add = (name: string, node: SyntaxNode, block: SyntaxNode | undefined): void => {
    const body = statementsOf(block)
    file.add({
      name,
      node,
      body,
      skip: skipInBody(body, (call) => (SKIP_CALL.test(nameOf(call)) ? skipAt(call) : null)),
    })
  }
  const calls = root.find(/^call_expression$/)
  const registered = new Set(
    calls
      .filter((call) => REGISTERS.test(nameOf(call)))
      .flatMap(argumentsOf)
      .map(nameOf),
  )
  const used = new Set(root.find(/^identifier$/).flatMap(({ field, text }) => (field === 'declarator' ? [] : text)))
  const functions = root.find(/^function_definition$/)
  const main = functions.find((node) => declaredName(node) === 'main')

  for (const node of functions) {
    const name = declaredName(node) ?? ''
    const macro = node.child('type')?.text ?? ''
    const declarator = node.child('declarator')?.text ?? ''
    // In a program of its own, a function that nothing names is never run.
    const isRun = !main || used.has(name)
    const takesNothing = /\(\s*(?:void)?\s*\)$/.test(declarator)
    if (DECLARES.test(macro)) add(declarator.replace(/[()]/g, ''), node, node.child('body'))
    else if (registered.has(name) || (isRun && takesNothing && TEST_NAME.test(name)))
      add(name, node, node.child('body'))
  }
  // The grammar reads `TEST(suite, name) { … }` as a call and a block.
  for (const [index, node] of root.parts.entries()) {
    const call = node.type === 'expression_statement' ? node.parts[0] : undefined
    if (call && DECLARES.test(nameOf(call))) add(argumentsOf(call).map(nameOf).join('.'), node, root.parts[index + 1])
  }
  if (main && file.tests().length === 0) add(path, main, main.child('body'))
  return file.tests()
}
