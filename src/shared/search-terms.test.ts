import { expect, test } from 'vitest'
import { findTerms, searchTerms } from './search-terms'

test.each([
  ['"the zebra migration"', 'the cat, a zebra; then The zebra-migration ran', ['The zebra-migration']],
  ['resume', 'A résumé, and Re\u0301sume\u0301s; presume', ['résumé', 'Re\u0301sume\u0301s']],
  ['café refu', 'cafeteria, CAFE and a refund', ['CAFE', 'refund']],
  ['"refu"', 'a refund', []],
  ['注文', 'この注文を、文と注', ['注文']],
  ['src/a.ts', 'src has a src/a.ts', ['src/a.ts']],
])('%s marks what the index found', (search, text, marks) => {
  expect(findTerms(text, searchTerms(search)).map(({ start, end }) => text.slice(start, end))).toEqual(marks)
})
