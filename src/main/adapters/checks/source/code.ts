import { CLOSERS, type Token } from './tokenize'

/** Tokens with their brackets paired. */
export class Code {
  private readonly closers = new Map<number, number>()

  constructor(readonly tokens: Token[]) {
    const open: number[] = []
    const wanted = (): string | undefined => CLOSERS[this.at(open.at(-1) ?? -1)]
    for (const [index, { kind, text }] of tokens.entries()) {
      if (kind !== 'mark') continue
      if (CLOSERS[text]) open.push(index)
      // Braces are trusted over the others, which can stand alone in JSX text.
      while (text === '}' && open.length > 0 && wanted() !== '}') open.pop()
      if (text === wanted()) this.closers.set(open.pop() ?? -1, index)
    }
  }

  get length(): number {
    return this.tokens.length
  }

  /** The token as code: a string is just a quotation mark, so that its words are never taken for code. */
  at(index: number): string {
    const token = this.tokens[index]
    return token?.kind === 'string' ? '"' : (token?.text ?? '')
  }

  line(index: number): number {
    return (this.tokens[index] ?? this.tokens.at(-1))?.line ?? 1
  }

  /** Where the bracket at `index` closes; `index` itself for any other token. */
  close(index: number): number {
    return this.closers.get(index) ?? index
  }

  slice(from: number, to: number): Token[] {
    return this.tokens.slice(from, to)
  }

  /** The code in a range, without spaces. */
  text(from: number, to: number): string {
    let text = ''
    for (let index = from; index < to; index++) text += this.at(index)
    return text
  }

  /** The first of `marks` in a range that is outside any bracket, or else `to`. */
  find(marks: string[], from: number, to: number): number {
    let index = from
    while (index < to && !marks.includes(this.at(index))) index = this.close(index) + 1
    return Math.min(index, to)
  }

  /** The dotted name that starts at `index`, and the index after it. */
  path(index: number): { name: string; end: number } {
    let end = index + 1
    while (this.at(end) === '.' && this.tokens[end + 1]?.kind === 'word') end += 2
    return { name: this.text(index, end), end }
  }
}

/** What formatters add and remove. */
const LAYOUT = new Set('(),;\\')

/** The same for two pieces of code that differ only in formatting. */
export function spelling(tokens: Token[]): string[] {
  return tokens.flatMap(({ kind, text }, index) => {
    const isUnionStart = text === '|' && [':', '=', '<', '('].includes(tokens[index - 1]?.text ?? '')
    const isJsxSpace = [0, 1, 2].some((back) => isSpaceExpression(tokens, index - back))
    if (isJsxSpace) return []
    if (kind === 'mark') return LAYOUT.has(text) || isUnionStart ? [] : text
    if (kind === 'number') return /^\d+\.\d+$/.test(text) ? String(Number(text)) : text.toLowerCase()
    const isKey = tokens[index + 1]?.text === ':'
    return kind === 'string' && !isKey ? `"${text}` : text
  })
}

/** The `{' '}` that keeps a space when JSX is wrapped. */
function isSpaceExpression(tokens: Token[], open: number): boolean {
  return tokens[open]?.text === '{' && tokens[open + 1]?.text === ' ' && tokens[open + 2]?.text === '}'
}
