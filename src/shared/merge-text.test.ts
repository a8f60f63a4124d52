import fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergedText, mergeTexts } from './merge-text'

test('every line that either side wrote is in the merge', () => {
  const base = ['a', 'b', '', 'c', '', 'd']
  const edited = (side: string) =>
    fc
      .array(fc.constantFrom('keep', 'keep', 'change', 'add', 'drop'), { minLength: 6, maxLength: 6 })
      .map((edits) =>
        base.flatMap((line, n) => ({ keep: [line], change: [side + n], add: [line, side + n], drop: [] })[edits[n]!]),
      )
  const property = fc.property(edited('mine'), edited('theirs'), (mine, theirs) => {
    const merged = mergedText(mergeTexts(mine.join('\n'), base.join('\n'), theirs.join('\n'))).split('\n')
    expect(merged).toEqual(expect.arrayContaining([...mine, ...theirs].filter((line) => !base.includes(line))))
  })
  fc.assert(property, { seed: 4 })
})

test('each conflict is settled on its own', () => {
  const merge = mergeTexts('a1\n-\nb1\n-\nc', 'a\n-\nb\n-\nc', 'a2\n-\nb2\n-\nc2')
  expect(mergedText(merge, ['mine', 'theirs'])).toBe('a1\n-\nb2\n-\nc2')
})
