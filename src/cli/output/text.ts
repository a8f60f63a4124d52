import { stripVTControlCharacters } from 'node:util'
import { UNPRINTABLE } from '@shared/text'

const TONES = { bold: 1, dim: 2, bad: 31, good: 32, warning: 33, accent: 36 }
export type Tone = keyof typeof TONES | 'plain'

/** A stretch of a line. Styles are kept apart from text, so that all text can be made harmless on its way out. */
export type Span = string | { tone: Tone; text: string }

export function paint(tone: Tone, text: string): Span {
  return { tone, text }
}

export function textOf(span: Span): string {
  const text = typeof span === 'string' ? span : span.text
  return stripVTControlCharacters(text).replace(UNPRINTABLE, '')
}

export function render(spans: Span[], colour: boolean): string {
  return spans
    .map((span) =>
      colour && typeof span !== 'string' && span.tone !== 'plain'
        ? `\x1b[${TONES[span.tone]}m${textOf(span)}\x1b[0m`
        : textOf(span),
    )
    .join('')
}

export function oneLine(text: string, maxChars: number): string {
  const chars = [...textOf(text).replace(/\s+/g, ' ').trim()]
  return chars.length > maxChars ? `${chars.slice(0, maxChars - 1).join('')}…` : chars.join('')
}

/** Every line of it, so that an agent's text cannot pass for a line of ours. */
export function indent(text: string, width: number): string {
  const margin = ' '.repeat(width)
  return margin + textOf(text).trimEnd().replaceAll('\n', `\n${margin}`)
}

/** JSON.stringify leaves some of the characters that a terminal obeys as they are. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
}
