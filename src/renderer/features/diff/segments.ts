import { diffWordsWithSpace } from 'diff'

export interface Token {
  text: string
  /** What the syntax highlighter calls it: keyword, string… */
  syntax?: string
}

export interface Segment extends Token {
  changed: boolean
}

type Range = [start: number, end: number]

const MAX_COMPARED_CHARS = 1000
const MAX_WORD_EDITS = 40
/** Below this the lines are unrelated, and marking nearly every word would only be noise. */
const MIN_SHARED = 0.4

/** The stretches of `text` that its partner lacks. */
export function changedRanges(text: string, partner: string): Range[] {
  const longest = Math.max(text.length, partner.length)
  if (longest > MAX_COMPARED_CHARS) return []
  const ranges: Range[] = []
  let [at, shared] = [0, 0]
  for (const { value, added, removed } of diffWordsWithSpace(text, partner, { maxEditLength: MAX_WORD_EDITS }) ?? []) {
    if (added) continue
    if (removed) ranges.push([at, at + value.length])
    else shared += value.length
    at += value.length
  }
  return shared >= longest * MIN_SHARED ? ranges : []
}

/** Cuts the tokens of a line wherever a changed stretch begins or ends. */
export function segmentsOf(tokens: Token[], ranges: Range[]): Segment[] {
  const edges = ranges.flat()
  let start = 0
  return tokens.flatMap(({ text, syntax }) => {
    const offset = start
    start += text.length
    const cuts = [offset, ...edges.filter((edge) => edge > offset && edge < start)]
    return cuts.map((cut, index) => ({
      text: text.slice(cut - offset, (cuts[index + 1] ?? start) - offset),
      syntax,
      changed: ranges.some(([from, to]) => cut >= from && cut < to),
    }))
  })
}
