import { z } from 'zod'
import { AgentEvent } from './agent'

export const TranscriptEntry = z.object({
  /** Its place in the transcript: unique, rising, and good as a cursor. */
  cursor: z.number(),
  /** Epoch milliseconds. */
  at: z.number(),
  /** Text is free of terminal escapes. Usage and quota events are left out. */
  event: AgentEvent,
  /** How much was cut from the end of a very long text. */
  omittedChars: z.number(),
})
export type TranscriptEntry = z.infer<typeof TranscriptEntry>

export const TranscriptPage = z.object({
  entries: z.array(TranscriptEntry),
  /** Ask `before` this for the page above; null at the start. */
  previous: z.number().nullable(),
  /** Ask `from` this for the page below; null at the end. While the iteration runs there is no end. */
  next: z.number().nullable(),
  /** The cursor past the last entry: ask `before` it for the last page. */
  end: z.number(),
  /** Why there is no transcript. */
  missing: z.string().nullable(),
})
export type TranscriptPage = z.infer<typeof TranscriptPage>

export const ReplayPage = z.object({
  /** Terminal text, each with the time since the start at which it appeared. */
  frames: z.array(z.object({ ms: z.number(), text: z.string() })),
  next: z.number().nullable(),
  durationMs: z.number(),
  missing: z.string().nullable(),
})
export type ReplayPage = z.infer<typeof ReplayPage>

export const SearchHit = z.object({
  repoId: z.string(),
  repoName: z.string(),
  iteration: z.number(),
  taskId: z.string().nullable(),
  title: z.string(),
  startedAt: z.string(),
  /** Of the entry that matched; null for a match in the iteration's task, title or verdict. */
  cursor: z.number().nullable(),
  snippet: z.array(z.object({ text: z.string(), match: z.boolean() })),
})
export type SearchHit = z.infer<typeof SearchHit>
