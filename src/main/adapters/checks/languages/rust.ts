import { parse } from '../source/parse'
import { statementsOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf } from '../source/tokens'
import { Scope, skipAt, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const TEST_ATTRIBUTE = /^(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test|quickcheck)(?:\(|$)/
const NEVER = /^cfg\((?:any\(\)|not\(test\)|false|FALSE|all\(test,(?:any\(\)|false)\))\)$/
/** The first attribute that declares a test or can switch one off. */
const FIRST_TEST_ATTRIBUTE = /#!?\[\s*(?:cfg|ignore|[\w:]*(?:test|quickcheck))/

export interface TestModule {
  name: string
  /** False for a module that is kept in another file. */
  inline: boolean
  line: number
  start: number
  end: number
}

export function rustTests(root: SyntaxNode): TestCase[] {
  const file = new Scope()
  visit(root, file)
  return file.tests()
}

function visit(container: SyntaxNode, scope: Scope): void {
  for (const { node, attributes } of itemsOf(container)) {
    const name = node.child('name')?.text ?? ''
    const block = node.child('body')
    if (node.type === 'inner_attribute_item') scope.skipAll(skipOf([node]))
    else if (node.type === 'ERROR') visit(node, scope)
    else if (node.type === 'mod_item' && block) visit(block, scope.open(name, skipOf(attributes)))
    else if (node.type === 'function_item' && attributes.some((entry) => TEST_ATTRIBUTE.test(contentOf(entry)))) {
      const body = statementsOf(block)
      const table = attributes.filter((entry) => /^(?:case|test_case|should_panic)/.test(contentOf(entry)))
      const returned = skipInBody(body, () => null)
      scope.add({ name, node, body, table, skip: stronger(skipOf(attributes), returned) })
    }
  }
}

/** The part of a source file that decides what its tests are. Finding it needs no parser. */
export function testPartOf(text: string): string {
  const start = text.search(FIRST_TEST_ATTRIBUTE)
  return start < 0 || !/test|quickcheck/.test(text) ? '' : text.slice(start)
}

/** The modules that a file declares for tests only. */
export function testModules(root: SyntaxNode): TestModule[] {
  return itemsOf(root)
    .filter(({ node, attributes }) => node.type === 'mod_item' && attributes.map(contentOf).includes('cfg(test)'))
    .map(({ node, attributes: [first = node] }) => ({
      name: node.child('name')?.text ?? '',
      inline: node.child('body') !== undefined,
      line: first.line,
      start: first.start,
      end: node.end,
    }))
}

/** One version of a file with the test modules of another. Undefined if either is too large to parse. */
export async function withTestModules(code: string, tests: string): Promise<string | undefined> {
  const [codeRoot, testsRoot] = [await parse('rust', code), await parse('rust', tests)]
  if (!codeRoot || !testsRoot) return undefined
  const bare = testModules(codeRoot).reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), code)
  return [bare, ...testModules(testsRoot).map(({ start, end }) => tests.slice(start, end)), ''].join('\n')
}

/** In the grammar, attributes are the siblings before their item. */
function itemsOf(container: SyntaxNode): { node: SyntaxNode; attributes: SyntaxNode[] }[] {
  const items = []
  let attributes: SyntaxNode[] = []
  for (const node of container.parts) {
    if (node.type === 'attribute_item') attributes.push(node)
    else {
      items.push({ node, attributes })
      attributes = []
    }
  }
  return items
}

function contentOf(attribute: SyntaxNode): string {
  return codeOf(attribute.parts[0])
}

function skipOf(attributes: SyntaxNode[]): Skip | null {
  const skips = attributes.map((attribute) => {
    const code = contentOf(attribute)
    if (/^ignore\b/.test(code) || NEVER.test(code)) return skipAt(attribute)
    const isConditional = code.startsWith('cfg_attr(') ? code.includes(',ignore') : code.startsWith('cfg(')
    return isConditional && code !== 'cfg(test)' ? skipAt(attribute, attribute.text) : null
  })
  return skips.reduce(stronger, null)
}
