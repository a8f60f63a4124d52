import type { Finding } from '@shared/model/iteration'
import { finding } from '../finding'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { isTestSide, languageOf } from '../languages'
import { lineSet, linesNotIn, type Line } from '../source/lines'
import { tokenize } from '../source/tokenize'
import { secretIn } from './secrets'

const GENERATED =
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
  for (const [file, text] of await trees.after.read(newPaths(written))) {
    const isTest = isTestSide(file)
    const lines = linesNotIn(known, text).map((line) => ({ ...line, text: line.text.slice(0, LINE_CHARS).trimEnd() }))
    for (const line of lines) {
      const secret = secretIn(line.text, isTest)
      if (secret) flags.push(finding('secret', `This line holds what looks like ${secret}.`, file, line.number))
    }
    for (const { number } of placeholdersAmong(lines, file, text)) {
      flags.push(finding('placeholder', 'A placeholder or a note of unfinished work was left here.', file, number))
    }
  }
  return flags
}

function placeholdersAmong(lines: Line[], file: string, text: string): Line[] {
  const language = languageOf(file)
  if (!language) return []
  const patterns = /abstract|\bABC\b|Protocol|class Base/i.test(text) ? PLACEHOLDERS : [...PLACEHOLDERS, ABSTRACT]
  const isPlaceholder = (line: string): boolean => patterns.some((pattern) => pattern.test(line.slice(0, LINE_CHARS)))
  const found = lines.filter((line) => isPlaceholder(line.text))
  if (found.length === 0) return []
  // One that lies wholly inside a string is data.
  const strings = tokenize(text, language).filter(({ kind }) => kind === 'string')
  const inStrings = new Set(
    strings.flatMap((token) =>
      token.text.split('\n').flatMap((part, index) => (isPlaceholder(part) ? token.line + index : [])),
    ),
  )
  return found.filter(({ number }) => !inStrings.has(number))
}
