/** Control characters other than tab and newline, and the marks that reorder text. */
// eslint-disable-next-line no-control-regex
export const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

/** Each with its line end, whichever kind that is. */
export function splitLines(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []
}

/** The text's first line end, which new lines should copy. */
export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n'
}

/** On one line, and with nothing that Markdown, HTML or a mention would act on. */
export function markdownLiteral(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\\`*_[\]<>|~&$]/g, '\\$&')
    .replace(/@(?=\w)/g, '@\u200b')
}
