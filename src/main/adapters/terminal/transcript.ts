import { join } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { AgentEvent } from '@shared/model/agent'
import { BatchedFile } from './batched-file'

export const TRANSCRIPT_FILES = {
  /** What the terminal printed, as UTF-8. */
  output: 'output.log',
  /** One `TimingRecord` a line, as JSON. */
  timing: 'timing.jsonl',
  /** One `EventRecord` a line, as JSON. */
  events: 'events.jsonl',
} as const

/** The output from byte `offset` on began to arrive `ms` after the start. Offsets never split a character. */
export type TimingRecord = [ms: number, offset: number]

/** `at` is in epoch milliseconds. A `range` stands for `output` events: those bytes of the output file, end excluded. */
export type EventRecord = { at: number; event: AgentEvent } | { at: number; range: [start: number, end: number] }

const TIMING_STEP_MS = 40
/** The widest gap between timing records, and the longest range, give or take one piece of output. */
const STEP_BYTES = 64 * 1024
/** Past this much text, `output` events are kept as ranges, so that a flood is on disk only once. */
const INLINE_OUTPUT_CHARS = 1024 * 1024

export interface Transcript {
  writeOutput(text: string): void
  /** Takes the events read from the output that was written since the last events. */
  writeEvents(events: AgentEvent[]): void
  /** Rejects if any of the transcript could not be written. Nothing else here throws. */
  close(): Promise<void>
}

export function openTranscript(dir: string): Transcript {
  const output = new BatchedFile(join(dir, TRANSCRIPT_FILES.output))
  const timing = new BatchedFile(join(dir, TRANSCRIPT_FILES.timing))
  const records = new BatchedFile(join(dir, TRANSCRIPT_FILES.events))
  const startedMs = performance.now()
  let lastTiming: TimingRecord | null = null
  let writtenBytes = 0
  let explainedBytes = 0
  let inlineChars = 0
  let growing: Extract<EventRecord, { range: unknown }> | null = null

  const writeRecord = (record: EventRecord): void => records.write(`${JSON.stringify(record)}\n`)
  const endRange = (): void => {
    if (growing) writeRecord(growing)
    growing = null
  }
  const growRange = (at: number): void => {
    if (explainedBytes === writtenBytes) return
    growing ??= { at, range: [explainedBytes, writtenBytes] }
    growing.range[1] = explainedBytes = writtenBytes
    if (writtenBytes - growing.range[0] >= STEP_BYTES) endRange()
  }

  return {
    writeOutput(text) {
      const ms = Math.round(performance.now() - startedMs)
      if (!lastTiming || ms - lastTiming[0] >= TIMING_STEP_MS || writtenBytes - lastTiming[1] >= STEP_BYTES) {
        lastTiming = [ms, writtenBytes]
        timing.write(`${JSON.stringify(lastTiming)}\n`)
      }
      output.write(text)
      writtenBytes += Buffer.byteLength(text)
    },
    writeEvents(events) {
      const at = Date.now()
      const wasInline = inlineChars < INLINE_OUTPUT_CHARS
      for (const event of events) {
        if (event.type === 'output' && !wasInline) {
          growRange(at)
          continue
        }
        if (event.type === 'output') inlineChars += event.text.length
        endRange()
        writeRecord({ at, event })
      }
      if (events.length > 0) explainedBytes = writtenBytes
    },
    close() {
      endRange()
      const failure = [output, timing, records].map((file) => file.close()).find(Boolean)
      if (!failure) return Promise.resolve()
      const message = `The transcript in ${dir} is incomplete: ${failure.message}. Check that the disk has room.`
      return Promise.reject(new NightloopError('internal', message))
    },
  }
}
