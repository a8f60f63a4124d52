import type { z } from 'zod'
import { MINUTE_MS, SECOND_MS } from '@shared/format'
import { asSentence, parsePlainly } from '@shared/plain-issues'

/** How a setting is written in a text field. `parse` throws an error whose message says what to type instead. */
export interface Codec<T> {
  format(value: T): string
  parse(text: string): unknown
  unit?: string
  multiline?: boolean
}

const MULTIPLES: Record<string, number> = { '': 1, k: 1e3, m: 1e6 }
const GROUPED_IN_THOUSANDS = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/

function parseNumber(text: string): number {
  const typed = text.normalize('NFKC')
  const plain = GROUPED_IN_THOUSANDS.test(typed) ? typed.replaceAll(',', '') : typed
  if (/\d,\d/.test(plain)) throw new Error('Use a point for decimals, such as 2.5.')
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(plain)) throw new Error('Type a number.')
  return Number(plain)
}

function numeric(parse: (text: string) => number, unit?: string, scale = 1): Codec<number | null> {
  return {
    unit,
    format: (value) => (value === null ? '' : String(Number((value / scale).toPrecision(12)))),
    parse: (text) => (text.trim() === '' ? null : parse(text.trim())),
  }
}

export const numberOf = (unit?: string): Codec<number | null> => numeric(parseNumber, unit)
export const NUMBER = numberOf()
export const DOLLARS = numeric((text) => parseNumber(text.replace(/^\$\s*|\s*\$$/, '')), 'USD')
export const MINUTES = numeric((text) => Math.round(parseNumber(text) * MINUTE_MS), 'min', MINUTE_MS)
export const SECONDS = numeric((text) => Math.round(parseNumber(text) * SECOND_MS), 's', SECOND_MS)

export const TOKENS = numeric((text) => {
  const [, digits = '', suffix = ''] = /^(.*?)\s*([km]?)$/is.exec(text) ?? []
  return Math.round(parseNumber(digits) * (MULTIPLES[suffix.toLowerCase()] ?? 1))
}, 'tokens')

export const TEXT: Codec<string | null> = { format: (value) => value ?? '', parse: (text) => text.trim() || null }

/** Takes "6:30", "06.30" and "6:30 pm" alike. */
export const CLOCK: Codec<string | null> = {
  format: (value) => value ?? '',
  parse(text) {
    if (text.trim() === '') return null
    const [, hour, minute = '00', half] =
      /^(\d{1,2})(?:[:.]?(\d\d))?\s*(?:([ap])m?)?$/i.exec(text.normalize('NFKC').trim()) ?? []
    if (!hour || (half && Number(hour) > 12)) throw new Error('Type a time of day, such as 06:30.')
    const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour)
    return `${String(hours).padStart(2, '0')}:${minute}`
  },
}

function list(separator: RegExp): Codec<string[] | null> {
  return {
    multiline: true,
    format: (value) => value?.join('\n') ?? '',
    parse: (text) =>
      text
        .split(separator)
        .map((part) => part.trim())
        .filter(Boolean),
  }
}

export const LINES = list(/\n/)
/** For entries that cannot hold a space or a comma, so that those separate them too. */
export const WORDS = list(/[\s,]/)

/** For entries in which a space is a mistake to point out. */
export const ENTRIES = list(/[\n,]/)

/** Both ends in one field, so that they are saved together. */
export const CLOCK_RANGE: Codec<{ from: string; to: string }> = {
  format: ({ from, to }) => `${from}–${to}`,
  parse(text) {
    const ends = text.split(/[-–]|\bto\b/).map((end) => CLOCK.parse(end))
    if (ends.length !== 2 || ends.includes(null)) throw new Error('Type two times, such as 23:00–07:00.')
    return { from: ends[0], to: ends[1] }
  },
}

function explain<T>(issue: z.core.$ZodIssue, codec: Codec<T>): string {
  const bound = (limit: unknown): string => [codec.format(limit as T), codec.unit].filter(Boolean).join(' ')
  if (issue.code === 'too_small' && issue.origin === 'number') {
    const isPositive = !issue.inclusive || bound(issue.minimum).startsWith('0.')
    return isPositive ? 'Use more than 0.' : `Use at least ${bound(issue.minimum)}.`
  }
  if (issue.code === 'too_big' && issue.origin === 'number') return `Use at most ${bound(issue.maximum)}.`
  return asSentence(issue.message)
}

export type Reading<T> = { value: T; error?: undefined } | { error: string }

/** The value that a text stands for, or what is wrong with it in plain words. */
export function read<T>(text: string, codec: Codec<T>, schema: z.ZodType<T>): Reading<T> {
  try {
    const result = parsePlainly(schema, codec.parse(text))
    return result.success ? { value: result.data } : { error: explain(result.error.issues[0]!, codec) }
  } catch (error) {
    return { error: (error as Error).message }
  }
}
