import { expect, it } from 'vitest'
import { kindsOf } from './memory-trees'

export const DELETED = 'TEST-DELETED'
export const SKIPPED = 'TEST-SKIPPED'
export const FOCUSED = 'TEST-FOCUSED'

/** Each row replaces a piece of the file, and names what must be found. */
export function table(file: string, source: string, rows: [string | RegExp, string, string][]) {
  it.each(rows)('%j → %j: %j', async (piece, replacement, kinds) => {
    const edited = source.replace(piece, replacement)
    expect(edited).not.toBe(source)
    expect(await kindsOf({ [file]: source }, { [file]: edited })).toBe(kinds)
  })
}
