export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'java' | 'ruby'

export interface Token {
  kind: 'word' | 'number' | 'string' | 'mark'
  /** For a string or a regular expression, what stands between the delimiters. */
  text: string
  line: number
  /** The column of a token that begins its line; otherwise null. */
  indent: number | null
}

/** The text of a literal, and the offset after it. */
type Literal = { text: string; end: number } | null

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/uy
const NUMBER = /\d\w*(?:\.\d\w*)?/y
const RUST_RAW_STRING = /[bc]?r(#{0,16})"/y
const RUST_CHARACTER = /'(?:\\.[^'\n]{0,8}|[^'\\\n])'/uy
const RUBY_HEREDOC = /<<[~-]?(['"]?)([A-Z_][A-Z_\d]*)\1/y
const RUBY_PERCENT = /%[qQwWiIr]?([([{])/y
const PYTHON_PREFIX = /[rRbBuUfF]{1,2}(?=['"])/y
const QUOTED_DELIMITER = /(['"])[{}`]\1/y
const BEFORE_REGEX = new Set([...'(,=:[!&|?{;>~', 'return', 'match'])
export const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' }
/** How far a one-line literal may reach, which keeps a minified file linear. */
const LINE_LITERAL_CHARS = 20_000
const REGEX_CHARS = 500

/** Enough of a lexer to tell code from strings and comments. Comments are dropped. */
export function tokenize(source: string, language: Language): Token[] {
  const text = source.replace(/\r\n?/g, '\n').trimEnd()
  const tokens: Token[] = []
  let at = text.startsWith('\uFEFF') ? 1 : 0
  let line = 1
  let lineStart = at
  let lastTokenLine = 0
  let heredocs: { tag: string; token: Token }[] = []

  const advance = (end: number): void => {
    for (; at < end; at++) {
      if (text[at] !== '\n') continue
      line++
      lineStart = at + 1
    }
  }
  const push = (kind: Token['kind'], content: string, end: number): Token => {
    const token = { kind, text: content, line, indent: line === lastTokenLine ? null : at - lineStart }
    tokens.push(token)
    advance(end)
    lastTokenLine = line
    return token
  }

  while (at < text.length) {
    const char = text.charAt(at)
    if (char === '\n') {
      for (const { tag, token } of heredocs) {
        const end = matchAt(new RegExp(`^[ \\t]*${tag}$`, 'gm'), text, at)
        token.text = text.slice(at, end?.index).replace(/\s+/g, ' ')
        advance(end ? end.index + end[0].length : text.length)
      }
      heredocs = []
    }
    const blankEnd = char <= ' ' ? at + 1 : commentEnd(text, at, language)
    if (blankEnd !== null) {
      advance(blankEnd)
      continue
    }
    const heredoc = language === 'ruby' && char === '<' ? matchAt(RUBY_HEREDOC, text, at) : null
    const literal = literalAt(text, at, language, tokens.at(-1))
    if (heredoc) heredocs.push({ tag: heredoc[2] ?? '', token: push('string', '', at + heredoc[0].length) })
    else if (literal) push('string', literal.text.replace(/\\(['"`])/g, '$1'), literal.end)
    else {
      const number = char >= '0' && char <= '9' ? matchAt(NUMBER, text, at)?.[0] : undefined
      const word = number ?? matchAt(WORD, text, at)?.[0]
      push(number ? 'number' : word ? 'word' : 'mark', word ?? char, at + (word?.length ?? 1))
    }
  }
  return tokens
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}

function commentEnd(text: string, at: number, language: Language): number | null {
  const upTo = (closer: string, past: number): number => {
    const index = text.indexOf(closer, at + 1)
    return index < 0 ? text.length : index + past
  }
  if (language === 'ruby' && text.startsWith('=begin', at) && (text[at - 1] ?? '\n') === '\n') return upTo('\n=end', 5)
  if (language === 'ruby' || language === 'python') return text[at] === '#' ? upTo('\n', 0) : null
  if (text.startsWith('/*', at)) return upTo('*/', 2)
  // An address can stand unquoted in JSX.
  return text.startsWith('//', at) && !/https?:$/.test(text.slice(Math.max(0, at - 6), at)) ? upTo('\n', 0) : null
}

function literalAt(text: string, at: number, language: Language, previous: Token | undefined): Literal {
  const char = text.charAt(at)
  if (language === 'python' || language === 'java') {
    const start = at + (language === 'python' ? (matchAt(PYTHON_PREFIX, text, at)?.[0].length ?? 0) : 0)
    const quote = text.charAt(start)
    if (quote !== '"' && quote !== "'") return null
    const block = text.startsWith(quote.repeat(3), start) ? delimited(text, start + 3, quote.repeat(3), true) : null
    // Formatters indent the inside of a docstring.
    return block ? { ...block, text: block.text.replace(/\s+/g, ' ').trim() } : delimited(text, start + 1, quote, false)
  }
  if (language === 'rust') {
    const raw = matchAt(RUST_RAW_STRING, text, at)
    if (raw) return verbatim(text, at + raw[0].length, `"${raw[1]}`)
    if (char === "'") return matchAt(RUST_CHARACTER, text, at) && delimited(text, at + 1, char, false)
    return char === '"' ? delimited(text, at + 1, char, true) : null
  }
  if (char === '`') return language === 'go' ? verbatim(text, at + 1, char) : interpolated(text, at, '${')
  if (language === 'ruby') {
    const percent = char === '%' ? matchAt(RUBY_PERCENT, text, at) : null
    if (percent) return bracketed(text, at + percent[0].length - 1)
    if (char === '"') return interpolated(text, at, '#{')
  }
  // An apostrophe inside a word is JSX text.
  if (char === '"' || (char === "'" && !/\w/.test(text.charAt(at - 1)))) {
    return delimited(text, at + 1, char, language === 'ruby')
  }
  const startsRegex = char === '/' && language !== 'go' && previous?.kind !== 'string'
  return startsRegex && BEFORE_REGEX.has(previous?.text ?? '(') ? regex(text, at + 1) : null
}

function verbatim(text: string, start: number, closer: string): Literal {
  const index = text.indexOf(closer, start)
  const end = index < 0 ? text.length : index
  return { text: text.slice(start, end), end: end + closer.length }
}

function delimited(text: string, start: number, closer: string, multiline: boolean): Literal {
  const limit = multiline ? text.length : Math.min(text.length, start + LINE_LITERAL_CHARS)
  for (let at = start; at < limit; at++) {
    if (text[at] === '\\') at++
    else if (text.startsWith(closer, at)) return { text: text.slice(start, at), end: at + closer.length }
    else if (text[at] === '\n' && !multiline) return null
  }
  return multiline || limit < text.length ? { text: text.slice(start, limit), end: limit } : null
}

/** A string whose holes hold code, which may hold strings of the same kind. */
function interpolated(text: string, open: number, hole: string): Literal {
  const quote = text.charAt(open)
  const nesting = [quote]
  let at = open + 1
  for (; at < text.length && nesting.length > 0; at++) {
    const char = text.charAt(at)
    const inString = nesting.at(-1) === quote
    if (char === '\\') at++
    else if (!inString && matchAt(QUOTED_DELIMITER, text, at)) at += 2
    else if (char === nesting.at(-1)) nesting.pop()
    else if (inString ? char === '{' && text.startsWith(hole, at - 1) && text[at - 2] !== '\\' : char === '{') {
      nesting.push('}')
    } else if (!inString && char === quote) nesting.push(quote)
  }
  return { text: text.slice(open + 1, at - 1), end: at }
}

function bracketed(text: string, open: number): Literal {
  const opener = text.charAt(open)
  let depth = 1
  let at = open + 1
  for (; at < text.length && depth > 0; at++) {
    if (text[at] === '\\') at++
    else if (text[at] === opener) depth++
    else if (text[at] === CLOSERS[opener]) depth--
  }
  return { text: text.slice(open + 1, at - 1), end: at }
}

function regex(text: string, start: number): Literal {
  let inClass = false
  for (let at = start; at < start + REGEX_CHARS && at < text.length && text[at] !== '\n'; at++) {
    if (text[at] === '\\') at++
    else if (text[at] === '[' || text[at] === ']') inClass = text[at] === '['
    else if (text[at] === '/' && !inClass) return { text: text.slice(start, at), end: at + 1 }
  }
  return null
}
