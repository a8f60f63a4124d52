import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bisect, firstOf, recordsBefore, recordsFrom, type Placed } from './records'

type Line = [number, string]

async function numbers(records: AsyncIterable<Placed<Line>>) {
  const found: number[] = []
  for await (const { record } of records) found.push(record[0])
  return found
}

test('from any byte, lines of any length are read once each, in either direction', async () => {
  const lengths = fc.array(fc.oneof(fc.nat(20), fc.integer({ min: 65_520, max: 65_540 }), fc.nat(200_000)), {
    maxLength: 8,
  })
  const property = fc.asyncProperty(lengths, fc.nat(1000), fc.nat(8), async (sizes, share, sought) => {
    const lines = sizes.map((size, n) => `${JSON.stringify([n, 'x'.repeat(size)])}\n`)
    const bytes = Buffer.from(`${lines.join('')}[99,"cut sh`)
    const file = {
      size: bytes.length,
      read: async (start: number, end: number) => bytes.subarray(start, end),
      close: async () => {},
    }
    const at = Math.floor((bytes.length * share) / 1000)
    const startOf = (n: number) => lines.slice(0, n).join('').length
    const all = sizes.map((_, n) => n)

    expect(await numbers(recordsFrom(file, at))).toEqual(all.filter((n) => startOf(n) >= at))
    expect(await numbers(recordsBefore(file, at))).toEqual(all.filter((n) => startOf(n + 1) <= at).reverse())
    const place = await bisect<Line>(file, ([n]) => n >= sought)
    expect((await firstOf(recordsFrom<Line>(file, place)))?.record[0]).toBe(all[sought])
  })
  await fc.assert(property, { seed: 3, numRuns: 100 })
})
