export interface Span {
  from: number
  to: number
}

const FENCE_LINE = /^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})(.*)$/gm

/** The fenced code blocks of a Markdown text, in order. One left open runs to the end. */
export function codeFences(markdown: string): Span[] {
  const spans: Span[] = []
  let open: { from: number; marker: string } | null = null
  for (const { 0: line, 1: marker = '', 2: rest = '', index } of markdown.matchAll(FENCE_LINE)) {
    if (!open) {
      const isInlineCode = marker.startsWith('`') && rest.includes('`')
      if (!isInlineCode) open = { from: index, marker }
    } else if (marker.startsWith(open.marker) && rest.trim() === '') {
      spans.push({ from: open.from, to: index + line.length })
      open = null
    }
  }
  return open ? [...spans, { from: open.from, to: markdown.length }] : spans
}
