import type { Code } from '../source/code'
import { Outline, skipInBody, stronger, type Skip, type TestCase } from './test-case'

const TEST_ANNOTATIONS = new Set([
  'Test',
  'ParameterizedTest',
  'RepeatedTest',
  'TestFactory',
  'TestTemplate',
  'Property',
])
const ASSUMPTION =
  /(?:^|\.)(assume(?:True|False|That|NotNull)|SkipException|TestAbortedException)$|^Assumptions\.abort$/

interface Annotation {
  name: string
  from: number
  to: number
}

export function javaTests(code: Code): TestCase[] {
  const outline = new Outline()
  let annotations: Annotation[] = []
  let modifiers = new Set<string>()
  let isJUnit3 = false
  for (let index = 0; index < code.length; index++) {
    const word = code.at(index)
    outline.at(index)
    if (word === '@') {
      const { end } = code.path(index + 1)
      const to = code.at(end) === '(' ? code.close(end) + 1 : end
      annotations.push({ name: code.at(end - 1), from: index, to })
      index = to - 1
      continue
    }
    if (word === 'class' && code.at(index - 1) !== '.') {
      const open = code.find(['{'], index, code.length)
      isJUnit3 ||= code.text(index, open).endsWith('extendsTestCase')
      outline.open(code.at(index + 1), code.close(open), skipOf(code, annotations))
      index = open
    } else if (code.tokens[index]?.kind === 'word' && code.at(index + 1) === '(') {
      const open = code.find(['{', ';'], index, code.length)
      const close = code.close(open)
      const own = skipInBody(code, open + 1, close, (at) => assumption(code, at))
      const isTest = annotations.some(({ name }) => TEST_ANNOTATIONS.has(name)) || (isJUnit3 && word.startsWith('test'))
      if (annotations.some(({ name }) => name.startsWith('Before'))) outline.skipScope(own)
      // JUnit passes over private and static methods without a word.
      else if (isTest && !modifiers.has('private') && !modifiers.has('static')) {
        outline.add({
          name: word,
          line: code.line(index),
          body: code.slice(open + 1, close),
          table: annotations.flatMap(({ name, from, to }) => (name.endsWith('Source') ? code.slice(from, to) : [])),
          skip: stronger(skipOf(code, annotations), own),
        })
      }
      index = close
    } else if (word !== ';' && word !== '}') {
      modifiers.add(word)
      continue
    }
    annotations = []
    modifiers = new Set()
  }
  return outline.tests()
}

function skipOf(code: Code, annotations: Annotation[]): Skip | null {
  const skips = annotations.map(({ name, from, to }): Skip | null => {
    const always = name === 'Disabled' || name === 'Ignore' || code.text(from, to).includes('enabled=false')
    return always || /^(?:Disabled|Enabled)/.test(name) ? { line: code.line(from), always } : null
  })
  return skips.reduce(stronger, null)
}

function assumption(code: Code, index: number): 'always' | 'maybe' | null {
  const { name, end } = code.path(index)
  if (!ASSUMPTION.test(name) || code.at(end) !== '(') return null
  const isCertain = !/assume[A-Z]/.test(name) || code.at(end + 1) === String(name.endsWith('False'))
  return isCertain ? 'always' : 'maybe'
}
