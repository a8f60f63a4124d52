import { diff3Merge } from 'node-diff3'
import { splitLines } from '@shared/text'
import { mergeSequence } from './sequence'
import { mapSides, pick, plainText, savedLike, type Sides, unlessOnlySpacing } from './sides'

const STEP = /^(\s*(?:[-*+]|\d+[.)])\s+\[)([ xX])(?=\])/

const linesOf = (text: string): string[] => (text === '' ? [] : splitLines(text))

/** By line, of plain texts. A box's tick is merged apart from its words, so that ticks never clash. */
export function mergeLines(sides: Sides<string>, onClash: () => void): string {
  if (new Set(Object.values(sides)).size < 3) return pick(sides)
  const unticked = (line: string): string => line.replace(STEP, '$1 ')
  const counter = (): ((line: string) => string) => {
    const counts = new Map<string, number>()
    return (line) => `${counts.set(line, (counts.get(line) ?? 0) + 1).get(line)} ${line}`
  }
  const lines = mapSides(sides, linesOf)
  const marks = mapSides(lines, (side) => {
    const nth = counter()
    return new Map(side.map((line) => [nth(unticked(line)), STEP.exec(line)?.[2]]))
  })
  const { base, ours, theirs } = mapSides(lines, (side) => side.map(unticked))
  const merged = diff3Merge(ours, base, theirs, { excludeFalseConflicts: true }).flatMap(({ ok, conflict }) => {
    if (conflict) onClash()
    return ok ?? conflict?.b ?? []
  })
  const nth = counter()
  return merged
    .map((line) => {
      const key = nth(line)
      const was = marks.base.get(key) ?? ' '
      return line.replace(STEP, `$1${pick(mapSides(marks, (side) => side.get(key) ?? was))}`)
    })
    .join('')
}

export function mergeDocument(sides: Sides<string>, onClash: () => void): string {
  return savedLike(sides.ours, mergeLines(mapSides(sides, plainText), onClash))
}

/** Keeps every entry of both sides, once. */
export function mergeLog(sides: Sides<string>): string {
  const plain = mapSides(sides, plainText)
  const merged = mergeSequence(mapSides(plain, linesOf), { removes: false }).join('')
  return savedLike(sides.ours, unlessOnlySpacing(plain.ours, merged))
}
