const MAX_INPUT_CHARS = 4000
const MAX_OUTPUT_CHARS = 500
const MIN_SECRET_CHARS = 8
const HIDDEN = '[hidden]'
const CODE = '[code]'

const SECRET_NAME = /key|token|secret|passw|credential/i

/** In order: code first, so that nothing inside it is left half replaced. */
const RULES: [RegExp, string][] = [
  [/(```|~~~)[^]*?(\1|$)/g, CODE],
  [/-----BEGIN [^]*?(-----END [^-]*-----|$)/g, HIDDEN],
  // A name or a path in backticks stays, since the reason often turns on it.
  [/`(?=[^`\n]*[=;{}()<>|"'])[^`\n]*`(?!\w)/g, CODE],
  [/^(?: {4}|\t).*$|^.*[;{}][ \t\r]*$/gm, CODE],
  [/(\[code\]\s*){2,}/g, `${CODE} `],
  [/:\/\/[^\s/]*@/g, '://'],
  [/(\bhttps?:\/\/[^\s/?#]+)[/?#]\S+/g, '$1/…'],
  [/\b(Bearer|Basic) [\w.~+/=-]{16,}/g, `$1 ${HIDDEN}`],
  [/((?:key|token|secret|passw|pwd|credential)\w{0,20}["']?\s*[:=]\s*)("[^"]*"|'[^']*'|\S+)/gi, `$1${HIDDEN}`],
  [/\b(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|AKIA|ASIA|AIza|eyJ)[\w.-]{12,}/g, HIDDEN],
]

/** A long unbroken run of letters and digits is taken for a key. */
const LONG_WORD = /[A-Za-z\d+=]{20,}/g

/** An agent's words as one short line that may leave the machine: without code, or what looks like a secret. */
export function scrub(text: string): string {
  const known = Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= MIN_SECRET_CHARS ? [value] : [],
  )
  // Cut between words: half a secret would match no rule.
  const start = text.length > MAX_INPUT_CHARS ? text.slice(0, text.lastIndexOf(' ', MAX_INPUT_CHARS) + 1) : text
  const withoutKnown = known.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), start)
  const line = RULES.reduce((rest, [pattern, replacement]) => rest.replace(pattern, replacement), withoutKnown)
    .replace(LONG_WORD, (word) => (/\d/.test(word) ? HIDDEN : word))
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
  const characters = [...line]
  return characters.length > MAX_OUTPUT_CHARS ? `${characters.slice(0, MAX_OUTPUT_CHARS).join('')}…` : line
}
