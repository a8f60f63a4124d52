import type { SyntaxNode } from './syntax'

export interface Token {
  kind: 'word' | 'number' | 'string' | 'mark'
  /** For a string or a regular expression, what stands between the delimiters. */
  text: string
}

export const STRING =
  /^(?:string|template_string|regex|heredoc_body|bare_string|(?:\w+_)?(?:string|char|character|rune)_literal)$/
const HOLE = /^(?:template_substitution|interpolation)$/
/** What formatters add and remove. */
const LAYOUT = new Set('(),;\\')

/** The leaves below `nodes`, without comments and without what `omit` picks. */
export function tokensOf(nodes: SyntaxNode[], omit?: (node: SyntaxNode) => boolean, tokens: Token[] = []): Token[] {
  for (const node of nodes) {
    if (node.isComment || omit?.(node)) continue
    if (node.isNamed && STRING.test(node.type)) {
      const holes = node.children.filter(({ type }) => HOLE.test(type))
      const pieces = node.parts.filter(({ type }) => /content|fragment/.test(type)).map(({ text }) => text)
      tokens.push({ kind: 'string', text: holes.length > 0 ? pieces.join('') : contentOf(node) })
      for (const hole of holes) tokensOf(hole.parts, omit, tokens)
    } else if (node.children.length > 0) tokensOf(node.children, omit, tokens)
    else {
      // JSX text is wrapped freely.
      for (const text of node.type === 'jsx_text' ? node.text.split(/\s+/) : [node.text.trim()]) {
        if (text) tokens.push({ kind: /^\d/.test(text) ? 'number' : /^[\p{L}_$]/u.test(text) ? 'word' : 'mark', text })
      }
    }
  }
  return tokens
}

function contentOf({ type, text }: SyntaxNode): string {
  const [opening = '', hashes = '', quote = ''] = /^[a-zA-Z]{0,2}(#*)("""|'''|["'`/])/.exec(text) ?? []
  const end = type === 'regex' ? text.lastIndexOf('/') : text.length - hashes.length - quote.length
  const content = text.slice(opening.length, end).replace(/\\(['"`])/g, '$1')
  // Formatters indent the inside of a block of text.
  return content.includes('\n') ? content.replace(/\s+/g, ' ').trim() : content
}

/** The code without spaces. A string is just a quotation mark, so that its words are never taken for code. */
export function codeOf(node: SyntaxNode | undefined): string {
  return tokensOf(node ? [node] : [])
    .map(({ kind, text }) => (kind === 'string' ? '"' : text))
    .join('')
}

export function stringsIn(node: SyntaxNode): string[] {
  return tokensOf([node]).flatMap(({ kind, text }) => (kind === 'string' ? text : []))
}

/** The same for two pieces of code that differ only in formatting. */
export function spelling(tokens: Token[]): string[] {
  return tokens.flatMap(({ kind, text }, index) => {
    const isUnionStart = text === '|' && [':', '=', '<', '('].includes(tokens[index - 1]?.text ?? '')
    if ([0, 1, 2].some((back) => isSpaceExpression(tokens, index - back))) return []
    if (kind === 'mark') return LAYOUT.has(text) || isUnionStart ? [] : text
    if (kind === 'number') return numberOf(text)
    const isKey = tokens[index + 1]?.text === ':'
    return kind === 'string' && !isKey ? `"${text}` : text
  })
}

/** Numbers with their sign, and strings after a quotation mark. */
export function literalsOf(tokens: Token[]): string[] {
  return tokens.flatMap(({ kind, text }, index) => {
    if (kind === 'number') return (tokens[index - 1]?.text === '-' ? '-' : '') + numberOf(text)
    return kind === 'string' && tokens[index + 1]?.text !== ':' ? `"${text}` : []
  })
}

/** Without separators, trailing zeros and a suffix for its type. */
function numberOf(text: string): string {
  const bare = text.toLowerCase().replace(/_|[iuf](?:8|16|32|64|128|size)$|u?l*$/g, '')
  return /^\d+\.\d*$/.test(bare) ? String(Number(bare)) : bare
}

/** The `{' '}` that keeps a space when JSX is wrapped. */
function isSpaceExpression(tokens: Token[], open: number): boolean {
  return tokens[open]?.text === '{' && tokens[open + 1]?.text === ' ' && tokens[open + 2]?.text === '}'
}
