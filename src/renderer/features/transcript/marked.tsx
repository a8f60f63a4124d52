import type { ReactNode } from 'react'

/** Finds the words of a search, as its index splits them; null when there are none. */
export function wordsPattern(search: string): RegExp | null {
  const words = search.match(/[\p{L}\p{N}]+/gu)
  return words && new RegExp(`((?<![a-z0-9])(?:${words.sort((a, b) => b.length - a.length).join('|')}))`, 'iu')
}

export function Marked({ text, words }: { text: string; words: RegExp | null }): ReactNode {
  return words ? text.split(words).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part)) : text
}
