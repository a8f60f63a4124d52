import { once } from 'node:events'
import { PassThrough } from 'node:stream'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { readJsonLines } from './json-lines'

it('reads the same messages however the bytes are split', async () => {
  const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constant('a\u2028b\r\nc'))
  await fc.assert(
    fc.asyncProperty(fc.array(text), fc.integer({ min: 1, max: 40 }), async (messages, chunkBytes) => {
      const bytes = Buffer.from(messages.map((message) => `${JSON.stringify(message)}\n`).join(''))
      const input = new PassThrough()
      const read = []
      readJsonLines(input, (message) => read.push(message))
      for (let at = 0; at < bytes.length; at += chunkBytes) input.write(bytes.subarray(at, at + chunkBytes))
      await once(input.end(), 'end')
      expect(read).toEqual(messages)
    }),
    { seed: 1 },
  )
})
