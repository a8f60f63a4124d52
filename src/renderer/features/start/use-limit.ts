import { useState } from 'react'
import type { z } from 'zod'
import { atClockTime } from '@shared/schedule'
import { read, type Codec } from '../settings/codecs'

export interface Limit<T> {
  /** Undefined while the text is wrong. */
  value: T | undefined
  field: { value: string; onChange: (text: string) => void; error?: string; unit?: string }
}

/** A limit as it is typed into a start dialog. */
export function useLimit<T>(initial: T, codec: Codec<T>, schema: z.ZodType<T>): Limit<T> {
  const [text, setText] = useState(() => codec.format(initial))
  const reading = read(text, codec, schema)
  return {
    value: reading.error === undefined ? reading.value : undefined,
    field: { value: text, onChange: setText, error: reading.error, unit: codec.unit },
  }
}

/** A time of day that has passed means tomorrow. */
export function describeDeadline(until: string | null | undefined): string | undefined {
  if (!until) return undefined
  return atClockTime(until, Date.now(), 0) > Date.now() ? 'Today' : 'Tomorrow'
}
