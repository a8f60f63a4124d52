import type { DiffLine, Hunk } from '@shared/model/diff'
import type { LineComment } from '@shared/model/review'

/** Only the blocks near the screen are rendered, so a block is about a screenful or two. */
export const BLOCK_LINES = 50

export type LinePlace = Pick<LineComment, 'line' | 'side'>

export interface Block {
  /** Of the hunk that starts here. */
  header: string | null
  lines: DiffLine[]
}

export interface FileLayout {
  blocks: Block[]
  /** Each removed line with the added line that took its place, both ways. */
  partners: Map<DiffLine, DiffLine>
}

export type Pair = [old: DiffLine | null, fresh: DiffLine | null]

/** Side by side: context faces itself, and the nth removed line of a change faces its nth added line. */
export function pairUp(lines: DiffLine[]): Pair[] {
  const pairs: Pair[] = []
  let unanswered = 0
  for (const line of lines) {
    const waiting = pairs[unanswered]
    if (line.kind === 'removed') pairs.push([line, null])
    else if (line.kind === 'added' && waiting) {
      waiting[1] = line
      unanswered++
    } else unanswered = pairs.push([line.kind === 'context' ? line : null, line])
  }
  return pairs
}

function chunks<T>(items: T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / BLOCK_LINES) }, (_, index) =>
    items.slice(index * BLOCK_LINES, (index + 1) * BLOCK_LINES),
  )
}

/** A split block is cut between pairs, so that `pairUp` finds the same pairs in it. */
export function layOut(hunks: Hunk[], split: boolean): FileLayout {
  const partners = new Map<DiffLine, DiffLine>()
  const blocks = hunks.flatMap(({ header, lines }) => {
    const pairs = pairUp(lines)
    for (const [old, fresh] of pairs) if (old && fresh && old !== fresh) partners.set(old, fresh).set(fresh, old)
    const groups = split
      ? chunks(pairs).map((chunk) => [...new Set(chunk.flat())].filter((line) => line !== null))
      : chunks(lines)
    return groups.map((group, index) => ({ header: index === 0 ? header : null, lines: group }))
  })
  return { blocks, partners }
}

export function placeOf({ oldLine, newLine }: DiffLine): LinePlace {
  return newLine === null ? { side: 'old', line: oldLine ?? 1 } : { side: 'new', line: newLine }
}

/** The line with that number; a finding about deleted code names a line of the old file. */
export function findLine(hunks: Hunk[], number: number): DiffLine | undefined {
  const lines = hunks.flatMap((hunk) => hunk.lines)
  return (
    lines.find(({ kind, newLine }) => kind === 'added' && newLine === number) ??
    lines.find(({ kind, oldLine }) => kind === 'removed' && oldLine === number) ??
    lines.find(({ newLine }) => newLine === number)
  )
}
