import type { Finding } from '@shared/model/iteration'
import { finding } from '../finding'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { isTestSide, languageOf } from '../languages'
import { lineSet, linesNotIn, type Line } from '../source/lines'
import { STRING } from '../source/tokens'
import { ParseBudget } from './excerpt'
import { secretIn } from './secrets'

export const GENERATED =
  /(?:^|\/)(?:node_modules|\.venv|vendor)\/|[.-]lock\.\w+$|\.lockb?$|go\.sum$|\.min\.\w+$|\.(?:map|svg)$/
const LINE_CHARS = 2000

const PLACEHOLDERS = [
  /(?:\/\/|\/\*|#|^\s*\*)\s{0,4}(?:TODO|FIXME|XXX)\b/,
  /\b(?:todo|unimplemented)!\(/,
  /\b(?:throw|raise|panic)\b.{0,60}(?:not (?:yet )?implemented|unimplemented|\btodo\b)/i,
  /(?:\/\/|#).{0,40}(?:in a real (?:implementation|app)|implement(?:ation goes here| (?:this )?later)|placeholder (?:implementation|for now)|hard-?coded? for now|rest of the code)/i,
]
const ABSTRACT = /\braise NotImplementedError/

/** Secrets and placeholders on lines that the iteration wrote. A line that only moved is not its writing. */
export async function flagAddedLines({ changes, trees }: Inspection): Promise<Finding[]> {
  const written = changes.filter(({ path }) => !GENERATED.test(path))
  const known = lineSet((await trees.before.read(oldPaths(written))).values())
  const flags: Finding[] = []
  const budget = new ParseBudget()
  for (const [file, text] of await trees.after.read(newPaths(written))) {
    const isTest = isTestSide(file)
    const lines = linesNotIn(known, text).map((line) => ({ ...line, text: line.text.slice(0, LINE_CHARS).trimEnd() }))
    for (const line of lines) {
      const secret = secretIn(line.text, isTest)
      if (secret)
        flags.push(
          finding(
            'secret',
            `This line holds what looks like ${secret}. If it is real, revoke it before you push.`,
            file,
            line.number,
          ),
        )
    }
    for (const { number } of await placeholdersAmong(lines, file, text, budget)) {
      const message = 'A placeholder or a note of unfinished work was left here. Check that the task is really done.'
      flags.push(finding('placeholder', message, file, number))
    }
  }
  return flags
}

async function placeholdersAmong(lines: Line[], file: string, text: string, budget: ParseBudget): Promise<Line[]> {
  if (!languageOf(file)) return []
  const patterns = /abstract|\bABC\b|Protocol|class Base/i.test(text) ? PLACEHOLDERS : [...PLACEHOLDERS, ABSTRACT]
  const isPlaceholder = (line: string): boolean => patterns.some((pattern) => pattern.test(line.slice(0, LINE_CHARS)))
  const found = lines.filter((line) => isPlaceholder(line.text))
  if (found.length === 0) return []
  // One that lies wholly inside a string is data.
  const strings = (await budget.parseAround(file, text, found))?.find(STRING) ?? []
  const inStrings = new Set(
    strings.flatMap((node) =>
      node.text.split('\n').flatMap((part, index) => (isPlaceholder(part) ? node.line + index : [])),
    ),
  )
  return found.filter(({ number }) => !inStrings.has(number))
}
