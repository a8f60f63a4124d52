import fc from 'fast-check'
import { expect, it } from 'vitest'
import { indent, paint, render, toJson } from './text'

const pieces = [
  '\x1b',
  '[2J',
  ']0;title',
  ']52;c;aGk=',
  '\x07',
  '\x9b',
  '\x9d',
  '\r',
  '\b',
  '\u202e',
  'text',
  '\n',
  'é',
]
const untrusted = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''))
// eslint-disable-next-line no-control-regex
const OBEYED = /[\x07\x08\r\x1b\x9b\x9d\u202e]/

it('lets no control character through, as text or as JSON', () => {
  fc.assert(
    fc.property(untrusted, (text) => {
      expect(render([text, paint('bold', text)], false)).not.toMatch(OBEYED)
      expect(toJson({ text })).not.toMatch(OBEYED)
      expect(JSON.parse(toJson({ text }))).toEqual({ text })
    }),
    { seed: 1 },
  )
})

it('keeps the words of coloured text, and adds only its own colour', () => {
  expect(render([paint('bad', '\x1b[32mall green\x1b[0m')], true)).toBe('\x1b[31mall green\x1b[0m')
})

it('indents every line', () => {
  expect(indent('why\r\nComplete\n', 2)).toBe('  why\n  Complete')
})
