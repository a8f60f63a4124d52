import stripAnsi from 'strip-ansi'
import type { AgentEvent } from '@shared/model/agent'
import type { TranscriptEntry, TranscriptPage } from '@shared/model/transcript'
import { UNPRINTABLE } from '@shared/text'
import type { EventRecord } from '@main/adapters/terminal/transcript'
import { eventOf, NO_TRANSCRIPT, withTranscript, type TranscriptFiles } from './open-transcript'
import { firstOf, recordsBefore, recordsFrom } from './records'

const PAGE_BYTES = 128 * 1024
const PAGE_ENTRIES = 300
const MAX_TEXT_CHARS = 200_000
/** Plain output arrives in pieces that split words and escapes, so neighbours are joined up to this length. */
const JOINED_OUTPUT_CHARS = 4000

/** Text that is safe to print: no escapes, control characters or marks that reorder it. */
export const printable = (text: string): string => stripAnsi(text).replace(UNPRINTABLE, '')

export interface ReadEntry extends TranscriptEntry {
  /** The cursor of what follows. */
  end: number
}

export async function* entriesFrom(files: TranscriptFiles, from: number, before = Infinity): AsyncGenerator<ReadEntry> {
  let held: ReadEntry | null = null
  for await (const { start, end, record } of recordsFrom<EventRecord>(files.events, from)) {
    if (start >= before) break
    const event = await eventOf(files, record)
    if (event.type === 'usage' || event.type === 'quota') continue
    if (held?.event.type === 'output' && event.type === 'output' && wantsMore(held.event.text)) {
      held.event.text += event.text
      held.end = end
      continue
    }
    if (held) yield cleaned(held)
    held = { cursor: start, end, at: record.at, event, omittedChars: 0 }
  }
  if (held) yield cleaned(held)
}

export function readPage(dir: string, at: { from?: number; before?: number }, live: boolean): Promise<TranscriptPage> {
  return withTranscript(dir, async (files) => {
    const end = (await firstOf(recordsBefore(files.events, Infinity)))?.end ?? 0
    const before = at.before === undefined ? Infinity : Math.min(at.before, end)
    const from = at.before === undefined ? (at.from ?? 0) : await pageStart(files, before)
    const entries: TranscriptEntry[] = []
    let next = Math.min(before, end)
    let chars = 0
    for await (const { end: entryEnd, ...entry } of entriesFrom(files, from, before)) {
      entries.push(entry)
      chars += textOf(entry.event).length
      if (at.before !== undefined || (entries.length < PAGE_ENTRIES && chars < PAGE_BYTES)) continue
      next = entryEnd
      break
    }
    const missing = end === 0 && !live ? NO_TRANSCRIPT : null
    return { entries, previous: from > 0 ? from : null, next: next < end || live ? next : null, end, missing }
  })
}

/** All that a reader could look for in an event. */
export function textOf(event: AgentEvent): string {
  switch (event.type) {
    case 'text':
    case 'output':
      return event.text
    case 'tool-call':
      return `${event.tool} ${event.summary}\n${event.input}`
    case 'tool-result':
      return event.output
    case 'subagent-started':
      return event.description
    case 'retry':
    case 'error':
      return event.error.message
    default:
      return ''
  }
}

async function pageStart(files: TranscriptFiles, before: number): Promise<number> {
  let [count, bytes] = [0, 0]
  for await (const { start, end, record } of recordsBefore<EventRecord>(files.events, before)) {
    bytes += 'range' in record ? record.range[1] - record.range[0] : end - start
    if (++count >= PAGE_ENTRIES || bytes >= PAGE_BYTES) return start
  }
  return 0
}

function wantsMore(text: string): boolean {
  return text.length < (text.endsWith('\n') ? JOINED_OUTPUT_CHARS : 2 * JOINED_OUTPUT_CHARS)
}

function cleaned(entry: ReadEntry): ReadEntry {
  let omittedChars = 0
  const clean = (value: unknown): unknown => {
    if (typeof value === 'object' && value !== null) {
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, clean(inner)]))
    }
    if (typeof value !== 'string') return value
    omittedChars += Math.max(0, value.length - MAX_TEXT_CHARS)
    return printable(value.slice(0, MAX_TEXT_CHARS))
  }
  const event = clean(entry.event) as AgentEvent
  return { ...entry, event, omittedChars }
}
