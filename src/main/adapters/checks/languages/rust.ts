import type { Code } from '../source/code'
import { Outline, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const TEST_ATTRIBUTE = /^(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test|quickcheck)(?:\(|$)/
const NEVER = /^cfg\((?:any\(\)|not\(test\)|false|FALSE|all\(test,(?:any\(\)|false)\))\)$/

interface Attribute {
  text: string
  from: number
  to: number
}

/** A `fn` or a `mod`. `open` is the index of its brace, or of the semicolon of a module kept in another file. */
interface Item {
  keyword: number
  open: number
  attributes: Attribute[]
}

export function rustTests(code: Code): TestCase[] {
  const outline = new Outline()
  for (const { keyword, open, attributes } of itemsOf(code)) {
    outline.at(keyword)
    const name = code.at(keyword + 1)
    const close = code.close(open)
    const skip = skipOf(code, attributes)
    if (code.at(keyword) === '#') outline.skipScope(skip)
    else if (code.at(keyword) === 'mod') outline.open(name, close, skip)
    else if (attributes.some(({ text }) => TEST_ATTRIBUTE.test(text))) {
      const cases = attributes.filter(({ text }) => /^(?:case|test_case|should_panic)/.test(text))
      outline.add({
        name,
        line: code.line(keyword),
        body: code.slice(open + 1, close),
        table: cases.flatMap(({ from, to }) => code.slice(from, to)),
        skip: stronger(
          skip,
          skipInBody(code, open + 1, close, () => null),
        ),
      })
    }
  }
  return outline.tests()
}

/** The modules that a file declares for tests only, with their first and last lines. */
export function testModules(code: Code): { name: string; inline: boolean; from: number; to: number }[] {
  return itemsOf(code)
    .filter(
      ({ keyword, attributes }) => code.at(keyword) === 'mod' && attributes.some(({ text }) => text === 'cfg(test)'),
    )
    .map(({ keyword, open, attributes }) => ({
      name: code.at(keyword + 1),
      inline: code.at(open) === '{',
      from: code.line(attributes[0]?.from ?? keyword),
      to: code.line(code.close(open)),
    }))
}

/** An inner attribute, `#![…]`, is an item of its own. */
function itemsOf(code: Code): Item[] {
  const items: Item[] = []
  let attributes: Attribute[] = []
  for (let index = 0; index < code.length; index++) {
    const word = code.at(index)
    const bracket = code.at(index + 1) === '!' ? index + 2 : index + 1
    if (word === '#' && code.at(bracket) === '[') {
      const to = code.close(bracket)
      const attribute = { text: code.text(bracket + 1, to), from: index, to }
      if (bracket === index + 1) attributes.push(attribute)
      else items.push({ keyword: index, open: index, attributes: [attribute] })
      index = to
    } else if ((word === 'fn' || word === 'mod') && code.tokens[index + 1]?.kind === 'word') {
      const open = code.find(['{', ';'], index, code.length)
      items.push({ keyword: index, open, attributes })
      attributes = []
      index = word === 'fn' ? code.close(open) : open
    } else if (word === ';' || word === '{') attributes = []
  }
  return items
}

function skipOf(code: Code, attributes: Attribute[]): Skip | null {
  const skips = attributes.map(({ text, from }): Skip | null => {
    const line = code.line(from)
    if (/^ignore\b/.test(text) || NEVER.test(text)) return { line, always: true }
    const isConditional = text.startsWith('cfg_attr(') ? text.includes(',ignore') : text.startsWith('cfg(')
    return isConditional && text !== 'cfg(test)' ? { line, always: false } : null
  })
  return skips.reduce(stronger, null)
}
