import { searchTerms, UNSPACED_CHARS } from '@shared/search-terms'

/** What a person typed as an FTS5 query in which nothing is an operator. Null when it holds no word. */
export function toMatch(typed: string): string | null {
  return (
    searchTerms(typed)
      .map(({ text, isPrefix }) => `"${spaced(text)}"${isPrefix ? '*' : ''}`)
      .join(' ') || null
  )
}

const UNSPACED = new RegExp(`[${UNSPACED_CHARS}]`, 'g')

/** Makes each character of a script without spaces a word to the index. */
export function spaced(text: string): string {
  return text.replace(UNSPACED, `${BREAK}$&${BREAK}`)
}

export function unspaced(text: string): string {
  return text.replaceAll(BREAK, '')
}

/** A control character, which no cleaned text holds. */
const BREAK = '\x03'
