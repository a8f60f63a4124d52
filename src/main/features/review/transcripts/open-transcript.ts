import { join } from 'node:path'
import type { AgentEvent } from '@shared/model/agent'
import { TRANSCRIPT_FILES, type EventRecord } from '@main/adapters/terminal/transcript'
import { openStored, type StoredFile } from './stored-file'

export type TranscriptFiles = Record<keyof typeof TRANSCRIPT_FILES, StoredFile>

export const NO_TRANSCRIPT = 'There is no transcript: it was pruned, or the agent printed nothing.'

const EMPTY: StoredFile = { size: 0, read: () => Promise.resolve(Buffer.alloc(0)), close: () => Promise.resolve() }

/** A file that is missing reads as empty. */
export async function withTranscript<T>(dir: string, use: (files: TranscriptFiles) => Promise<T>): Promise<T> {
  const files: TranscriptFiles = { events: EMPTY, output: EMPTY, timing: EMPTY }
  try {
    for (const name of ['events', 'output', 'timing'] as const) {
      files[name] = (await openStored(join(dir, TRANSCRIPT_FILES[name]))) ?? EMPTY
    }
    return await use(files)
  } finally {
    await Promise.all(Object.values(files).map((file) => file.close()))
  }
}

export async function eventOf(files: TranscriptFiles, record: EventRecord): Promise<AgentEvent> {
  return 'event' in record
    ? record.event
    : { type: 'output', text: (await files.output.read(...record.range)).toString() }
}
