import type { Usage } from './model/agent'

/** What stands in for a value that nobody reported. It is never shown as zero. */
export const UNKNOWN = 'unknown'

export const SECOND_MS = 1000
export const MINUTE_MS = 60 * SECOND_MS
export const HOUR_MS = 60 * MINUTE_MS
export const DAY_MS = 24 * HOUR_MS

/** An ISO string or epoch milliseconds. */
type Moment = string | number

/** Making a formatter is slow, and most commands need few or none. */
function lazily<T>(make: () => T): () => T {
  let made: T | undefined
  return () => (made ??= make())
}

const day = lazily(() => new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' }))
const dollars = lazily(() => new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' }))
const compact = lazily(() => new Intl.NumberFormat('en-US', { notation: 'compact' }))

const DURATION_UNITS = [
  { name: 'd', ms: DAY_MS, partName: 'h', partMs: HOUR_MS },
  { name: 'h', ms: HOUR_MS, partName: 'min', partMs: MINUTE_MS },
  { name: 'min', ms: MINUTE_MS, partName: 's', partMs: SECOND_MS },
]

/** "6.1 s", "42 s", "2 min 14 s", "3 h 10 min", "2 d". */
export function formatDuration(ms: number | null): string {
  if (ms === null) return UNKNOWN
  const unit = DURATION_UNITS.find((candidate) => ms >= candidate.ms)
  if (!unit) return `${ms < 10 * SECOND_MS ? Math.floor(Math.max(0, ms) / 100) / 10 : Math.floor(ms / SECOND_MS)} s`
  const part = Math.floor((ms % unit.ms) / unit.partMs)
  return `${Math.floor(ms / unit.ms)} ${unit.name}${part ? ` ${part} ${unit.partName}` : ''}`
}

/** A duration without its seconds once it has minutes, for estimates and ages. */
export function formatRoughDuration(ms: number): string {
  const step = ms < MINUTE_MS ? SECOND_MS : MINUTE_MS
  return formatDuration(Math.floor(ms / step) * step)
}

/** The local time of day: "22:30". */
export function formatClock(at: Moment): string {
  return new Date(at).toTimeString().slice(0, 'HH:MM'.length)
}

/** Local: "22:30" today, "24 Dec 22:30" on another day, with the year when that differs too. */
export function formatTime(at: Moment | null, now = Date.now()): string {
  if (at === null) return UNKNOWN
  const date = new Date(at)
  const today = new Date(now)
  if (date.toDateString() === today.toDateString()) return formatClock(at)
  const year = date.getFullYear() === today.getFullYear() ? '' : ` ${date.getFullYear()}`
  return `${day().format(date)}${year} ${formatClock(at)}`
}

/** A moment still to come: "06:30", "06:30 tomorrow", or with its date. */
export function formatDeadline(at: Moment, now = Date.now()): string {
  const tomorrow = new Date(now)
  tomorrow.setDate(tomorrow.getDate() + 1)
  return new Date(at).toDateString() === tomorrow.toDateString() ? `${formatClock(at)} tomorrow` : formatTime(at, now)
}

/** "just now", "12 s ago", "6 min ago". */
export function formatAgo(at: Moment, now = Date.now()): string {
  const ms = now - new Date(at).getTime()
  return ms < 2 * SECOND_MS ? 'just now' : `${formatRoughDuration(ms)} ago`
}

export function formatUsd(usd: number | null): string {
  if (usd === null) return UNKNOWN
  return usd > 0 && usd < 0.005 ? '<$0.01' : dollars().format(usd)
}

/** "212k tokens", "1.2M tokens". */
export function formatTokens(tokens: number | null): string {
  if (tokens === null) return UNKNOWN
  return `${compact().format(tokens).replace('K', 'k')} ${tokens === 1 ? 'token' : 'tokens'}`
}

/** Dollars where the agent reports them, or else tokens. */
export function formatUsage({ costUsd, tokens }: Usage): string {
  return costUsd === null ? formatTokens(tokens) : formatUsd(costUsd)
}

/** "1 task", "2 tasks". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`
}

/** Joins with a middle dot the parts that are present. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ')
}

/** Joins with a space the sentences that are present. */
export function sentences(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(' ')
}

const MAX_LISTED = 10

/** Names separated by commas. A long list ends with a count of the rest. */
export function listed(names: string[]): string {
  const rest = names.length - MAX_LISTED
  return names.slice(0, MAX_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '')
}
