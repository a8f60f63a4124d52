import type { ReplayPage } from '@shared/model/transcript'
import { renderEvent } from '@main/adapters/terminal/render-event'
import type { EventRecord, TimingRecord } from '@main/adapters/terminal/transcript'
import { eventOf, NO_TRANSCRIPT, withTranscript, type TranscriptFiles } from './open-transcript'
import { bisect, firstOf, recordsBefore, recordsFrom, type Placed } from './records'
import type { StoredFile } from './stored-file'

const PAGE_CHARS = 256 * 1024
const PAGE_FRAMES = 2000
/** After a seek, enough of what came before to fill a screen. */
const LEAD_CHARS = 32 * 1024
const LEAD_FRAMES = 500

export interface ReplayRequest {
  view: 'readable' | 'raw'
  from?: number
  seekMs?: number
}

/** A file of timed records, and how each looks on a terminal. */
interface Track<T> {
  file: StoredFile
  msOf(record: T): number
  show(placed: Placed<T>, following: T | undefined): Promise<string>
}

export function readReplay(dir: string, request: ReplayRequest): Promise<ReplayPage> {
  return withTranscript(dir, async (files) =>
    request.view === 'raw' ? play(rawTrack(files), request) : play(await readableTrack(files), request),
  )
}

function rawTrack({ timing, output }: TranscriptFiles): Track<TimingRecord> {
  return {
    file: timing,
    msOf: ([ms]) => ms,
    show: async ({ record }, following) =>
      (await output.read(record[1], following?.[1] ?? record[1] + 4 * PAGE_CHARS)).toString(),
  }
}

async function readableTrack(files: TranscriptFiles): Promise<Track<EventRecord>> {
  const began = (await firstOf(recordsFrom<EventRecord>(files.events, 0)))?.record.at ?? 0
  return {
    file: files.events,
    msOf: ({ at }) => Math.max(0, at - began),
    show: async ({ record }) => renderEvent(await eventOf(files, record), new Date(record.at)),
  }
}

async function play<T>(track: Track<T>, { from = 0, seekMs }: ReplayRequest): Promise<ReplayPage> {
  const last = await firstOf(recordsBefore<T>(track.file, Infinity))
  if (!last) return { frames: [], next: null, durationMs: 0, missing: NO_TRANSCRIPT }
  const page: ReplayPage = { frames: [], next: null, durationMs: track.msOf(last.record), missing: null }
  const records = recordsFrom<T>(track.file, seekMs === undefined ? from : await leadIn(track, seekMs))
  let chars = 0
  for (let current = await records.next(), count = 0; !current.done; count++) {
    if (chars >= PAGE_CHARS || count >= PAGE_FRAMES) return { ...page, next: current.value.start }
    const following = await records.next()
    const text = await track.show(current.value, following.done ? undefined : following.value.record)
    if (text) page.frames.push({ ms: track.msOf(current.value.record), text })
    chars += text.length
    current = following
  }
  return page
}

async function leadIn<T>(track: Track<T>, seekMs: number): Promise<number> {
  const place = await bisect<T>(track.file, (record) => track.msOf(record) > seekMs)
  let following = (await firstOf(recordsFrom<T>(track.file, place)))?.record
  let [chars, count] = [0, 0]
  for await (const placed of recordsBefore<T>(track.file, place)) {
    chars += (await track.show(placed, following)).length
    if (chars >= LEAD_CHARS || ++count >= LEAD_FRAMES) return placed.start
    following = placed.record
  }
  return 0
}
