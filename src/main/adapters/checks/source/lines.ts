/** The first line that holds `needle`. */
export function lineOf(text: string | undefined, needle: string, from = 0): number | null {
  const index = text?.indexOf(needle, from) ?? -1
  return text === undefined || index < 0 ? null : text.slice(0, index).split('\n').length
}

export interface Line {
  text: string
  number: number
}

export function lineSet(texts: Iterable<string>): Set<string> {
  return new Set([...texts].flatMap((text) => text.split('\n').map(essence)))
}

/** The lines that `known` lacks, wherever they stand and however they are spaced or quoted. */
export function linesNotIn(known: Set<string>, text: string): Line[] {
  const lines = text.split('\n').map((line, index) => ({ text: line, number: index + 1 }))
  return lines.filter((line) => essence(line.text) !== '' && !known.has(essence(line.text)))
}

function essence(line: string): string {
  return line.replace(/[\s'"`;,]/g, '')
}
