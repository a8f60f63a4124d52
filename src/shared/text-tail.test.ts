import fc from 'fast-check'
import { expect, test } from 'vitest'
import { TextTail } from './text-tail'

test('gives the end of all that was added, however it was cut', () => {
  const piece = fc.tuple(fc.string({ maxLength: 4 }), fc.nat(900)).map(([text, times]) => text.repeat(times))
  const length = fc.integer({ min: 1, max: 6000 })
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), length, length, (pieces, kept, asked) => {
      const tail = new TextTail(kept)
      for (const text of pieces) tail.add(text)
      expect(tail.last()).toBe(pieces.join('').slice(-kept))
      expect(tail.last(Math.min(asked, kept))).toBe(pieces.join('').slice(-Math.min(asked, kept)))
    }),
    { seed: 8 },
  )
})
