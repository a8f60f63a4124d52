import type { StoredFile } from './stored-file'

const CHUNK_BYTES = 64 * 1024
const NEWLINE = 10

/** A line of a JSON Lines file, from byte `start` up to `end`. */
export interface Placed<T> {
  start: number
  end: number
  record: T
}

/** The whole lines from `from` on. A line that a crash cut short is passed over, as is the rest of one that `from` falls in. */
export async function* recordsFrom<T>(file: StoredFile, from: number): AsyncGenerator<Placed<T>> {
  // Reading from a byte earlier shows whether `from` starts a line.
  let start: number | null = from === 0 ? 0 : null
  let pieces: Buffer[] = []
  for (let position = Math.max(0, from - 1); position < file.size; position += CHUNK_BYTES) {
    const chunk = await file.read(position, Math.min(position + CHUNK_BYTES, file.size))
    let rest = 0
    for (let stop = chunk.indexOf(NEWLINE); stop >= 0; stop = chunk.indexOf(NEWLINE, rest)) {
      const end: number = position + stop + 1
      const record = start === null ? null : parse<T>(Buffer.concat([...pieces, chunk.subarray(rest, stop)]))
      if (start !== null && record) yield { start, end, record }
      ;[start, rest, pieces] = [end, stop + 1, []]
    }
    if (start !== null) pieces.push(chunk.subarray(rest))
  }
}

/** The whole lines that end at or before `before`, last first. */
export async function* recordsBefore<T>(file: StoredFile, before: number): AsyncGenerator<Placed<T>> {
  let limit = Math.min(before, file.size)
  for (let span = CHUNK_BYTES; limit > 0;) {
    const from = Math.max(0, limit - span)
    const found: Placed<T>[] = []
    for await (const placed of recordsFrom<T>({ ...file, size: limit }, from)) found.push(placed)
    span = found.length > 0 ? CHUNK_BYTES : span * 2
    limit = from === 0 ? 0 : (found[0]?.start ?? limit)
    yield* found.reverse()
  }
}

export async function firstOf<T>(items: AsyncIterable<T>): Promise<T | null> {
  for await (const item of items) return item
  return null
}

/** Where the lines start that `isPast` holds for. It must hold for all lines after one that it holds for. */
export async function bisect<T>(file: StoredFile, isPast: (record: T) => boolean): Promise<number> {
  let [low, high] = [0, file.size]
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    const placed = await firstOf(recordsFrom<T>(file, middle))
    if (!placed || isPast(placed.record)) high = middle
    else low = placed.end
  }
  return low
}

function parse<T>(line: Buffer): T | null {
  try {
    return JSON.parse(line.toString()) as T
  } catch {
    return null
  }
}
