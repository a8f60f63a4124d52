/** What a person typed as an FTS5 query in which nothing is an operator. Null when it holds no word. */
export function toMatch(typed: string): string | null {
  const straight = typed.replace(/[“”„]/g, '"').replaceAll('\0', ' ')
  const terms = [...straight.matchAll(/"([^"]*)("?)|[^\s"]+/g)]
    .map(([whole, phrase, closed]) => ({ text: phrase ?? whole, exact: Boolean(closed) }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text))
  const match = terms.map(({ text }) => `"${spaced(text)}"`).join(' ')
  if (!match) return null
  return terms.at(-1)?.exact ? match : `${match}*`
}

/** Chinese and Japanese put no spaces between words, so each of their characters is indexed as a word. */
export function spaced(text: string): string {
  return text.replace(/[\u3040-\u30ff\u3400-\u9fff]/g, `${BREAK}$&${BREAK}`)
}

export function unspaced(text: string): string {
  return text.replaceAll(BREAK, '')
}

/** A control character, which no cleaned text holds. */
const BREAK = '\x03'
