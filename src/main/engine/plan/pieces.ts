import { setImmediate as nextTurn } from 'node:timers/promises'

// Serialising a large plan in one go holds up every loop. Here a value's long lists, records and strings are cut into
// pieces, each quick to write or parse. A value that has been packed or unpacked must never be changed.

export const ITEMS_A_PIECE = 500
const LONG_STRING = 64 * 1024
const CHARS_A_PIECE = 1024 * 1024
/** No key of a plan or path has a NUL. */
const CUT = '\0cut'

type Kind = 'list' | 'record' | 'string'
/** Work that may pause wherever it yields. */
export type Steps<T> = Generator<void, T>

export interface Packed {
  /** The value, with a reference to pieces in place of each long part. */
  frame: unknown
  pieces: string[]
}

const piecesOf = new WeakMap<object, string[]>()
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null
const isSmall = (value: unknown): boolean => (typeof value === 'string' ? value.length < LONG_STRING : !isObject(value))

function* cut(value: unknown): Steps<[Kind, string[]] | null> {
  if (typeof value === 'string' && value.length >= LONG_STRING) {
    const count = Math.ceil(value.length / CHARS_A_PIECE)
    return ['string', Array.from({ length: count }, (_, n) => value.slice(n * CHARS_A_PIECE, (n + 1) * CHARS_A_PIECE))]
  }
  if (!isObject(value)) return null
  const kind = Array.isArray(value) ? 'list' : 'record'
  let pieces = piecesOf.get(value)
  if (pieces) return [kind, pieces]
  const items: unknown[] = Array.isArray(value) ? value : Object.entries(value)
  if (items.length < ITEMS_A_PIECE) return null
  pieces = []
  for (let at = 0; at < items.length; at += ITEMS_A_PIECE) {
    pieces.push(JSON.stringify(items.slice(at, at + ITEMS_A_PIECE)))
    yield
  }
  piecesOf.set(value, pieces)
  return [kind, pieces]
}

function* mapMembers(value: unknown, convert: (member: unknown) => Steps<unknown>): Steps<unknown> {
  if (!isObject(value)) return value
  const members: [string, unknown][] = []
  for (const [key, member] of Object.entries(value))
    members.push([key, isSmall(member) ? member : yield* convert(member)])
  return Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members)
}

export function* pack(value: unknown): Steps<Packed> {
  const pieces: string[] = []
  function* frameOf(part: unknown): Steps<unknown> {
    const long = yield* cut(part)
    if (!long) return yield* mapMembers(part, frameOf)
    return { [CUT]: long[0], from: pieces.length, to: pieces.push(...long[1]) }
  }
  return { frame: yield* frameOf(value), pieces }
}

export function unpack({ frame, pieces }: Packed): Steps<unknown> {
  function* valueOf(part: unknown): Steps<unknown> {
    if (!isObject(part) || !(CUT in part)) return yield* mapMembers(part, valueOf)
    const own = pieces.slice(part.from as number, part.to as number)
    if (part[CUT] === 'string') return own.join('')
    const items: unknown[] = []
    for (const piece of own) {
      items.push(...(JSON.parse(piece) as unknown[]))
      yield
    }
    const value = part[CUT] === 'list' ? items : Object.fromEntries(items as [string, unknown][])
    piecesOf.set(value, own)
    return value
  }
  return valueOf(frame)
}

export function atOnce<T>(steps: Steps<T>): T {
  for (;;) {
    const { done, value } = steps.next()
    if (done) return value
  }
}

/** Lets the engine get on with other work between the steps. */
export async function inTurns<T>(steps: Steps<T>): Promise<T> {
  for (;;) {
    const { done, value } = steps.next()
    if (done) return value
    await nextTurn()
  }
}

/** Deep equality as JSON has it, which is quick for values whose long parts have been packed before. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b || !isObject(a) || !isObject(b)) return a === b
  if (Array.isArray(a) !== Array.isArray(b)) return false
  const [ours, theirs] = [piecesOf.get(a), piecesOf.get(b)]
  if (ours && theirs) return isSame(ours, theirs)
  return (
    Object.keys(a).every((key) => isSame(a[key], Object.hasOwn(b, key) ? b[key] : undefined)) &&
    Object.keys(b).every((key) => Object.hasOwn(a, key) || b[key] === undefined)
  )
}
