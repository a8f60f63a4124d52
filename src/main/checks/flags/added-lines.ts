import type { Finding } from '@shared/model/iteration'
import { finding } from '../finding'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { isTestSide, languageOf } from '../languages'
import { lineSet, linesNotIn } from '../source/lines'

const GENERATED =
  /(?:^|\/)(?:node_modules|\.venv|vendor)\/|[.-]lock\.\w+$|\.lockb?$|go\.sum$|\.min\.\w+$|\.(?:map|svg)$/
const LINE_CHARS = 2000

const KNOWN_SECRETS: [string, RegExp][] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/],
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/],
  ['a GitHub or GitLab token', /\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40}|glpat-[\w-]{20})/],
  ['an API key', /\b(?:sk-(?=[\w-]{0,60}\d)[\w-]{32}|[sr]k_live_\w{20}|AIza[\w-]{35}|npm_[A-Za-z0-9]{36})/],
  ['a Slack token', /\bxox[abprs]-[\w-]{20}/],
]
const ASSIGNED_SECRET =
  /(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key)\w{0,20}["']?\s{0,4}(?::=|=>|[:=])\s{0,4}(?:["']([\w+/=.!@#%^&*-]{12,200})["']|([\w+/=-]{20,200})$)/i
const ADDRESS_PASSWORD = /:\/\/[\w.-]{1,60}:([^\s@/:$<{]{8,100})@(?!localhost|127\.)/
const MADE_UP = /example|dummy|fake|sample|placeholder|changeme|your|xxxx|test|passw|secret/i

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

function secretIn(line: string, isTest: boolean): string | undefined {
  const known = KNOWN_SECRETS.find(([, pattern]) => !/example|xxxx/i.test(pattern.exec(line)?.[0] ?? 'example'))
  if (known || isTest) return known?.[0]
  const match = ASSIGNED_SECRET.exec(line) ?? ADDRESS_PASSWORD.exec(line)
  const value = match?.[1] ?? match?.[2] ?? ''
  const isRandom = /\d/.test(value) && /[a-z]/i.test(value) && new Set(value).size >= 8
  return isRandom && !MADE_UP.test(value) ? 'a password or a key' : undefined
}
