import { useMemo, useState } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { type Merge, mergedText, mergeTexts } from '@shared/merge-text'
import { type Action, client, useAction, useRepo } from '../../client'
import { toast } from '../../ui'
import { type Edit, useLastSave } from './use-last-save'

type ByFile = Record<string, Edit | undefined>

const NOTHING: ByFile = {}
const useStore = create<Record<string, ByFile>>()(persist(() => ({}), { name: 'nightloop.documents' }))

export function useUnsavedFiles(repoId: string): string[] {
  const files = useStore((repos) => repos[repoId] ?? NOTHING)
  return Object.keys(files).filter((file) => files[file])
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
  /** Set when a save made during a run has since been written over. */
  lostSave: { restore: () => void; dismiss: () => void } | null
  save: Action<[]>
}

/** The file as it is now, with the unsaved edits on top. `stored` is null for a file that does not exist. */
export function useDocument(repoId: string, file: string, stored: string | null): OpenDocument {
  const unsaved = useStore((repos) => repos[repoId]?.[file])
  const keep = (next: Edit | undefined): void =>
    void useStore.setState((repos) => ({ [repoId]: { ...repos[repoId], [file]: next } }))
  const [sending, setSending] = useState<string | null>(null)
  const { overwritten, remember, forget } = useLastSave(repoId, file, stored)
  const isRunning = Boolean(useRepo(repoId)?.run)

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
      if (isRunning) remember({ base: theirs, text })
      else forget()
      const latest = useStore.getState()[repoId]?.[file]
      keep(!latest || latest === unsaved ? undefined : { base: text, text: latest.text })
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
          }
        : null,
    save,
  }
}
