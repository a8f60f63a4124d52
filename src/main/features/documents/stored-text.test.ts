import fc from 'fast-check'
import { expect, test } from 'vitest'
import { editedForm, storedForm } from './stored-text'

const line = fc.tuple(fc.constantFrom('', '# Title', 'text', 'é😀'), fc.constantFrom('\n', '\r\n'))
const file = fc
  .tuple(fc.constantFrom('', '\uFEFF'), fc.array(line), fc.constantFrom('', 'last'))
  .map((parts) => parts.flat(2).join(''))

test('saving writes the edited text, and saving no edit changes no byte', () => {
  const property = fc.property(file, file, (stored, other) => {
    expect(storedForm(editedForm(stored), stored)).toBe(stored)
    expect(editedForm(storedForm(editedForm(other), stored))).toBe(editedForm(other))
  })
  fc.assert(property, { seed: 4 })
})

test('a new line ends as the file’s first does, and the others end as they did', () => {
  expect(storedForm('a\nnew\nb\nc', '\uFEFFa\r\nb\nc')).toBe('\uFEFFa\r\nnew\r\nb\nc')
})
