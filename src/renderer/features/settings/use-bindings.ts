import { useState } from 'react'
import type { z } from 'zod'
import { problemsInSettings } from '@shared/setting-rules'

/** One setting, ready for a control. */
export interface Binding<T> {
  /** Unique across the app: unsaved text is kept under it. */
  id: string
  value: T
  schema: z.ZodType<T>
  /** What is wrong with the stored value. */
  problem?: string
  save: (value: T) => Promise<void>
}

export interface Bind<S> {
  <K extends keyof S & string>(key: K): Binding<S[K]>
  /** For settings that must take effect together. */
  saveTogether: (change: Partial<S>) => Promise<void>
}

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
  const forget = (change: Partial<S>): void =>
    setEdits(
      (all) =>
        Object.fromEntries(
          Object.entries(all).filter(([name, edit]) => edit !== change[name as keyof S]),
        ) as Partial<S>,
    )
  const values = { ...stored, ...edits }
  const saveTogether = async (change: Partial<S>): Promise<void> => {
    setEdits((all) => ({ ...all, ...change }))
    await persist(change).finally(() => forget(change))
  }
  const bind = <K extends keyof S & string>(key: K): Binding<S[K]> => ({
    id: `setting:${scope}:${key}`,
    value: values[key],
    schema: shape[key],
    problem: problemsInSettings({ [key]: stored[key] }).join('\n') || undefined,
    save: (value) => saveTogether({ [key]: value } as unknown as Partial<S>),
  })
  return Object.assign(bind, { saveTogether })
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
