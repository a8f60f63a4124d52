import { EditorState } from '@codemirror/state'
import { expect, test } from 'vitest'
import { block, BOLD } from './formatting'

test.each([
  [BOLD, 'one two ', '**one two** '],
  [block((index) => `${index + 1}. `), 'one\n\n  two', '1. one\n\n  2. two'],
])('a format applied twice leaves the text as it was: %#', (format, doc, formatted) => {
  const start = EditorState.create({ doc, selection: { anchor: 0, head: doc.length } })
  const once = start.update(format(start)).state
  expect(once.doc.toString()).toBe(formatted)
  expect(once.update(format(once)).state.doc.toString()).toBe(doc)
})
