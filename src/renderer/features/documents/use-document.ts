import { useMemo, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { type Merge, mergedText, mergeTexts } from '@shared/merge-text'
import { type Action, client, useAction, useRepo } from '../../client'
import { useUnsavedValues } from '../../client/unsaved'
import { documentKey } from '../../client/unsaved-journal'
import { toast, useDraft } from '../../ui'
import { type Edit, useLastSave } from './use-last-save'

export function useUnsavedFiles(repoId: string): string[] {
  const prefix = documentKey(repoId, '')
  return useUnsavedValues(
    useShallow((values) =>
      Object.keys(values).flatMap((key) => (key.startsWith(prefix) && values[key] ? key.slice(prefix.length) : [])),
    ),
  )
}

export interface OpenDocument {
  text: string
  isUnsaved: boolean
  /** Set while the file has changed in lines that were edited here too. */
  clash: Merge | null
  edit: (text: string) => void
  /** Takes `text` as the outcome of the clash. */
  settle: (text: string) => void
  revert: () => void
  /** Set when a save made during a run has since been written over. `isInHand`: the engine will put it back. */
  lostSave: { restore: () => void; dismiss: () => void; isInHand: boolean } | null
  save: Action<[]>
}

/** The file as it is now, with the unsaved edits on top. `stored` is null for a file that does not exist. */
export function useDocument(repoId: string, file: string, stored: string | null): OpenDocument {
  const key = documentKey(repoId, file)
  const [unsaved, keep] = useDraft<Edit | undefined>(key, undefined)
  const [sending, setSending] = useState<string | null>(null)
  const { overwritten, remember, forget } = useLastSave(repoId, file, stored)
  const run = useRepo(repoId)?.run
  const iteration = run?.current?.iteration

  const theirs = stored ?? unsaved?.base ?? ''
  // Typing goes on during a save, and must not clash with that save when it arrives as a change to the file.
  const base = theirs === sending ? theirs : (unsaved?.base ?? theirs)
  const mine = unsaved?.text ?? theirs
  const merge = useMemo(() => mergeTexts(mine, base, theirs), [mine, base, theirs])
  const clash = merge.conflicts.length > 0 ? merge : null
  const text = clash ? mine : mergedText(merge)

  const save = useAction(async () => {
    setSending(text)
    try {
      await client.call('documents.save', { repoId, file, base: theirs, text })
      if (run) remember({ base: theirs, text, iteration })
      else forget()
      const latest = useUnsavedValues.getState()[key] as Edit | undefined
      keep(!latest || latest.text === unsaved?.text ? undefined : { base: text, text: latest.text })
    } finally {
      setSending(null)
    }
  })
  const settle = (next: string): void => keep(next === stored && !sending ? undefined : { base: theirs, text: next })

  return {
    text,
    isUnsaved: unsaved !== undefined,
    clash,
    edit: (next) => (clash ? keep({ base, text: next }) : settle(next)),
    settle,
    revert() {
      keep(undefined)
      toast(`Dropped your changes to ${file}`, { undo: () => keep(unsaved) })
    },
    lostSave:
      overwritten && !unsaved
        ? {
            restore() {
              keep(overwritten)
              forget()
            },
            dismiss: forget,
            isInHand: iteration !== undefined && overwritten.iteration === iteration,
          }
        : null,
    save,
  }
}
