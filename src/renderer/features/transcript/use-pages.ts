import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { CallInput } from '@shared/contract'
import type { TranscriptPage } from '@shared/model/transcript'
import { client, useAction, type Action } from '../../client'
import type { IterationKey } from '../iteration/names'

/** What is held at once, whatever the size of the transcript. The far end is dropped as the reader moves. */
const MAX_ENTRIES = 1500
const MAX_CHARS = 600_000
const LIVE_POLL_MS = 1500

/** `start` is the first page, `end` the last, and a number the entry to land on. */
export type Opening = 'start' | 'end' | number

function sizeOf(pages: TranscriptPage[]): number {
  const entries = pages.flatMap((page) => page.entries)

  return Math.max(entries.length / MAX_ENTRIES, JSON.stringify(entries).length / MAX_CHARS)
}

function trimmed(pages: TranscriptPage[], drop: 'above' | 'below'): TranscriptPage[] {
  if (pages.length <= 2 || sizeOf(pages) <= 1) return pages
  return trimmed(drop === 'above' ? pages.slice(1) : pages.slice(0, -1), drop)
}

interface Pages {
  /** Neighbours, in order. Empty until the first has come. */
  pages: TranscriptPage[]
  load: Action<[where: 'opening' | 'above' | 'below']>
}

export function usePages({ repoId, iteration }: IterationKey, opening: Opening, live: boolean): Pages {
  const [pages, setPages] = useState<TranscriptPage[]>([])
  const busy = useRef(false)
  const read = (place: Partial<CallInput<'transcript.events'>>): Promise<TranscriptPage> =>
    client.call('transcript.events', { repoId, iteration, ...place })

  const open = (): Promise<TranscriptPage[]> => {
    if (opening === 'end') return Promise.all([read({ before: Number.MAX_SAFE_INTEGER })])
    if (opening === 'start' || opening === 0) return Promise.all([read({})])
    return Promise.all([read({ before: opening }), read({ from: opening })])
  }
  const extend = async (where: 'above' | 'below'): Promise<TranscriptPage[]> => {
    const cursor = (where === 'above' ? pages[0]?.previous : pages.at(-1)?.next) ?? null
    if (cursor === null) return pages
    if (where === 'above') return trimmed([await read({ before: cursor }), ...pages], 'below')
    return trimmed([...pages.filter(({ entries }) => entries.length > 0), await read({ from: cursor })], 'above')
  }
  const load = useAction(
    async (where: 'opening' | 'above' | 'below') => {
      if (busy.current) return
      busy.current = true
      setPages(await (where === 'opening' ? open() : extend(where)).finally(() => (busy.current = false)))
    },
    { inline: true },
  )

  const run = useEffectEvent(load.run)
  useEffect(() => run('opening'), [])

  const last = pages.at(-1)
  const waiting = last !== undefined && last.next === last.end
  useEffect(() => {
    if (!waiting) return
    const timer = setTimeout(() => run('below'), live ? LIVE_POLL_MS : 0)
    return () => clearTimeout(timer)
  }, [waiting, live, last])

  return { pages, load }
}
