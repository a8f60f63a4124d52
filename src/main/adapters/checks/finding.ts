import type { Finding } from '@shared/model/iteration'
import { secretIn } from './flags/secrets'

const QUOTE_CHARS = 120

export interface Findings {
  violations: Finding[]
  flags: Finding[]
}

export function finding(kind: string, message: string, file: string | null, line: number | null = null): Finding {
  return { kind, message, file, line }
}

/** Someone else's words, on one line and short enough for a sentence. */
export function quoted(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim()
  if (secretIn(line.slice(0, 2 * QUOTE_CHARS), false)) return '(text withheld: it looks like a secret)'
  return `“${line.length > QUOTE_CHARS ? `${line.slice(0, QUOTE_CHARS)}…` : line}”`
}
