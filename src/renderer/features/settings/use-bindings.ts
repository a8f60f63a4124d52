import { useState } from 'react'
import type { z } from 'zod'

/** One setting, ready for a control. */
export interface Binding<T> {
  /** Unique across the app: unsaved text is kept under it. */
  id: string
  value: T
  schema: z.ZodType<T>
  save: (value: T) => Promise<void>
}

export type Bind<S> = <K extends keyof S & string>(key: K) => Binding<S[K]>

/** Settings that are saved one at a time. A change shows at once, and goes back if the engine refuses it. */
export function useBindings<S extends object>(
  scope: string,
  stored: S,
  shape: { [K in keyof S]: z.ZodType<S[K]> },
  /** Settles once `stored` holds the change. */
  persist: (change: Partial<S>) => Promise<unknown>,
): Bind<S> {
  const [edits, setEdits] = useState<Partial<S>>({})
  // A later change to the same setting stays until its own answer.
  const forget = (key: string, value: unknown): void =>
    setEdits(
      (all) =>
        Object.fromEntries(Object.entries(all).filter(([name, edit]) => name !== key || edit !== value)) as Partial<S>,
    )
  const values = { ...stored, ...edits }
  return (key) => ({
    id: `setting:${scope}:${key}`,
    value: values[key],
    schema: shape[key],
    async save(value) {
      const change = { [key]: value } as unknown as Partial<S>
      setEdits((all) => ({ ...all, ...change }))
      try {
        await persist(change)
      } finally {
        forget(key, value)
      }
    },
  })
}

/** A part of a setting, such as one end of a time window. */
export function partOf<T extends object, K extends keyof T & string>(
  whole: Pick<Binding<T>, 'id' | 'value' | 'save'>,
  key: K,
  schema: z.ZodType<T[K]>,
): Binding<T[K]> {
  return {
    id: `${whole.id}.${key}`,
    value: whole.value[key],
    schema,
    save: (part) => whole.save({ ...whole.value, [key]: part }),
  }
}
