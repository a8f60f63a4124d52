import { homedir } from 'node:os'
import { sep } from 'node:path'
import { oneLine, paint, render, type Span, textOf, toJson } from './text'

const MAX_CELL_CHARS = 100

function write(stream: NodeJS.WriteStream, spans: Span[]): void {
  stream.write(`${render(spans, stream.isTTY && stream.hasColors())}\n`)
}

export function print(...spans: Span[]): void {
  write(process.stdout, spans)
}

/** To standard error, which scripts do not parse. */
export function printAside(...spans: Span[]): void {
  write(process.stderr, spans)
}

export function printError(message: string): void {
  printAside(paint('bad', 'nightloop: '), message)
}

export function printJson(value: unknown): void {
  process.stdout.write(`${toJson(value)}\n`)
}

/** Aligns the columns, and leaves out those that are empty throughout. */
export function printTable(rows: Span[][]): void {
  const cells = rows.map((row) =>
    row.map((span) => ({
      tone: typeof span === 'string' ? ('plain' as const) : span.tone,
      text: oneLine(textOf(span), MAX_CELL_CHARS),
    })),
  )
  const widths: number[] = []
  for (const row of cells)
    row.forEach(({ text }, column) => (widths[column] = Math.max(widths[column] ?? 0, text.length)))
  for (const row of cells) {
    const last = row.findLastIndex(({ text }) => text)
    const padded = row.slice(0, last + 1).flatMap((cell, column) => {
      const width = widths[column] ?? 0
      return column === last || width === 0 ? [cell] : [cell, ' '.repeat(width - cell.text.length + 2)]
    })
    print(...padded)
  }
}

export function shortPath(path: string): string {
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path
}
