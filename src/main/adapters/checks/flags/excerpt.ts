import { parseFile } from '../languages'
import type { Line } from '../source/lines'
import type { SyntaxNode } from '../source/syntax'

/** About 40 ms of parsing. */
const BUDGET_CHARS = 48 * 1024
const WHOLE_FILE_CHARS = 8 * 1024
/** A line that begins a top-level declaration, in any of the languages. */
const TOP_LEVEL = /^(?!end\b)[\w@#]/

/** Bounds how much source one rule parses in an iteration, since every iteration pays for it. */
export class ParseBudget {
  private left = BUDGET_CHARS

  /** Of a large file, only the top-level declarations around `lines` are parsed. Line numbers are kept. */
  async parseAround(file: string, text: string, lines: Line[]): Promise<SyntaxNode | null> {
    const excerpt = text.length > WHOLE_FILE_CHARS ? excerptOf(text, lines) : text
    if (excerpt.length > this.left) return null
    this.left -= excerpt.length
    return parseFile(file, excerpt)
  }
}

function excerptOf(text: string, wanted: Line[]): string {
  const numbers = new Set(wanted.map(({ number }) => number))
  const blocks: { lines: string[]; isWanted: boolean }[] = []
  let previous = ''
  for (const [index, line] of text.split('\n').entries()) {
    // An attribute or decorator stays with what it marks.
    const continues = !TOP_LEVEL.test(line) || /^(?:@|#\[)/.test(previous)
    const block = (continues ? blocks.at(-1) : undefined) ?? { lines: [], isWanted: false }
    if (block.lines.length === 0) blocks.push(block)
    block.lines.push(line)
    block.isWanted ||= numbers.has(index + 1)
    previous = line
  }
  return blocks.flatMap(({ lines, isWanted }) => (isWanted ? lines : lines.map(() => ''))).join('\n')
}
