export interface SearchTerm {
  /** Its words must follow each other. */
  text: string
  /** Its last word may go on, as the user may still be typing it. */
  isPrefix: boolean
}

/** Chinese and Japanese put no spaces between words, so each of their characters counts as a word. */
export const UNSPACED_CHARS = '\\u3040-\\u30ff\\u3400-\\u9fff'

/** What a person typed, as the terms that must all be found. "Quotes" make a phrase. */
export function searchTerms(typed: string): SearchTerm[] {
  const straight = typed.replace(/[“”„]/g, '"').replaceAll('\0', ' ')
  return [...straight.matchAll(/"([^"]*)("?)|[^\s"]+/g)]
    .map(([whole, phrase, closed]) => ({ text: phrase ?? whole, closed }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text))
    .map(({ text, closed }, index, all) => ({ text, isPrefix: !closed && index === all.length - 1 }))
}

export interface TextMatch {
  start: number
  end: number
}

const WORD = new RegExp(`[${UNSPACED_CHARS}]|(?:(?![${UNSPACED_CHARS}])[\\p{L}\\p{N}\\p{M}])+`, 'gu')

/** As the index splits and folds them: without case or accents. */
function foldedWords(text: string): (TextMatch & { word: string })[] {
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    word: word
      .toLowerCase()
      .normalize('NFD')
      .replace(/[\u0300-\u036f]/g, ''),
    start: index,
    end: index + word.length,
  }))
}

/** Where the terms stand in a text, in order. Matches that overlap or are neighbouring words become one. */
export function findTerms(text: string, terms: SearchTerm[]): TextMatch[] {
  const words = foldedWords(text)
  const isMatched = words.map(() => false)
  for (const term of terms) {
    const sought = foldedWords(term.text)
    const fits = (found: string | undefined, word: string, at: number): boolean | undefined =>
      term.isPrefix && at === sought.length - 1 ? found?.startsWith(word) : found === word
    for (let first = 0; first < words.length; first++) {
      if (sought.every(({ word }, at) => fits(words[first + at]?.word, word, at)))
        isMatched.fill(true, first, first + sought.length)
    }
  }
  const matches: TextMatch[] = []
  for (const [index, { start, end }] of words.entries()) {
    const last = matches.at(-1)
    if (isMatched[index] && isMatched[index - 1] && last) last.end = end
    else if (isMatched[index]) matches.push({ start, end })
  }
  return matches
}
