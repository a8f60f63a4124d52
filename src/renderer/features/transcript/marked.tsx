import type { ReactNode } from 'react'
import { type SearchTerm, findTerms } from '@shared/search-terms'

export function Marked({ text, terms }: { text: string; terms: SearchTerm[] | null }): ReactNode {
  if (!terms) return text
  const edges = [0, ...findTerms(text, terms).flatMap(({ start, end }) => [start, end])]
  return edges.map((edge, index) => {
    const part = text.slice(edge, edges[index + 1])
    return index % 2 ? <mark key={index}>{part}</mark> : part
  })
}

/** The longest mark holds the most of the search. The first may be a mere "the". */
export function bestMarkIn(element: HTMLElement): HTMLElement | undefined {
  return [...element.querySelectorAll('mark')].sort((a, b) => b.innerText.length - a.innerText.length)[0]
}
