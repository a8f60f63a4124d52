import { useMemo } from 'react'
import { useDraft } from '../../ui'

/** An edit, with the file as it was before it. */
export interface Edit {
  base: string
  text: string
}

interface LastSave {
  /** The last save, once none of the lines that it added is in the file. */
  overwritten: Edit | null
  remember: (edit: Edit) => void
  forget: () => void
}

function isOverwritten({ base, text }: Edit, stored: string): boolean {
  const earlier = new Set(base.split('\n'))
  const added = text.split('\n').filter((line) => line.trim() !== '' && !earlier.has(line))
  return added.length > 0 && !added.some((line) => stored.includes(line))
}

/** An agent that read a file before a save may write its own copy back after it. */
export function useLastSave(repoId: string, file: string, stored: string | null): LastSave {
  const [last, remember, forget] = useDraft<Edit | null>(`last-save:${repoId}:${file}`, null)
  const overwritten = useMemo(
    () => (last && stored !== null && isOverwritten(last, stored) ? last : null),
    [last, stored],
  )
  return { overwritten, remember, forget }
}
