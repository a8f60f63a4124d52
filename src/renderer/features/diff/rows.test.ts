import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { DiffLine } from '@shared/model/diff'
import { BLOCK_LINES, findLine, layOut, pairUp } from './rows'
import { changedRanges, segmentsOf } from './segments'
import { colourLines } from './syntax'

/** As git writes them: in each change, the removed lines come before the added ones. */
function linesOf(changes: [removed: number, added: number][]): DiffLine[] {
  let [old, fresh] = [0, 0]
  const line = (kind: DiffLine['kind']): DiffLine => ({
    kind,
    text: '',
    oldLine: kind === 'added' ? null : ++old,
    newLine: kind === 'removed' ? null : ++fresh,
  })
  const many = (length: number, kind: DiffLine['kind']) => Array.from({ length }, () => line(kind))
  return changes.flatMap(([removed, added]) => [...many(removed, 'removed'), ...many(added, 'added'), line('context')])
}

test('side by side, each column is its file in order, wherever the blocks are cut', () => {
  const size = fc.nat(2 * BLOCK_LINES)
  const property = fc.property(fc.array(fc.tuple(size, size), { maxLength: 4 }), (changes) => {
    const lines = linesOf(changes)
    const pairs = layOut([{ header: '@@', lines }], true).blocks.flatMap((block) => pairUp(block.lines))
    expect(pairs).toEqual(pairUp(lines))
    expect(pairs.flatMap(([old]) => old ?? [])).toEqual(lines.filter(({ kind }) => kind !== 'added'))
    expect(pairs.flatMap(([, fresh]) => fresh ?? [])).toEqual(lines.filter(({ kind }) => kind !== 'removed'))
  })
  fc.assert(property, { seed: 1, numRuns: 30 })
})

test('a finding about deleted code lands on the removed line', () => {
  expect(findLine([{ header: '@@', lines: linesOf([[2, 0]]) }], 1)?.kind).toBe('removed')
})

test('only the words that differ are marked, and none in unrelated lines', () => {
  const text = "it.skip('keeps refunds', run)"
  const segments = segmentsOf([{ text }], changedRanges(text, "it('keeps refunds', run)"))
  expect(segments.flatMap((segment) => (segment.changed ? segment.text : []))).toEqual(['.skip'])
  expect(changedRanges(text, 'return total')).toEqual([])
})

test('colouring and marking never change the text of a line', () => {
  const text = fc.string({ unit: fc.constantFrom('/*', '*/', '`', '"', '<b>', '&', ' ', 'if', 'é', '😀', '\r') })
  const property = fc.property(fc.array(fc.tuple(text, text), { maxLength: 5 }), (texts) => {
    const lines = texts.map(([own], n): DiffLine => ({ kind: 'added', text: own, oldLine: null, newLine: n + 1 }))
    const colours = colourLines('a.ts', lines)
    for (const [n, line] of lines.entries()) {
      const segments = segmentsOf(colours.get(line)!, changedRanges(line.text, texts[n]![1]))
      expect(segments.map((segment) => segment.text).join('')).toBe(line.text)
    }
  })
  fc.assert(property, { seed: 1 })
})
