import type { Finding } from '@shared/model/iteration'
import { finding } from '../finding'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { isTestSide, languageOf } from '../languages'
import { lineSet, linesNotIn } from '../source/lines'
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
    const isCode = languageOf(file) !== undefined
    const isStub = (line: string): boolean => ABSTRACT.test(line) && !hasAbstracts
    const hasAbstracts = /abstract|\bABC\b|Protocol|class Base/i.test(text)
    for (const { text: whole, number } of linesNotIn(known, text)) {
      const line = whole.slice(0, LINE_CHARS).trimEnd()
      const secret = secretIn(line, isTest)
      if (secret) flags.push(finding('secret', `This line holds what looks like ${secret}.`, file, number))
      else if (isCode && (isStub(line) || PLACEHOLDERS.some((pattern) => pattern.test(line)))) {
        flags.push(finding('placeholder', 'A placeholder or a note of unfinished work was left here.', file, number))
      }
    }
  }
  return flags
}
