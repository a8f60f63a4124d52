import { useMemo } from 'react'
import { useDraft } from '../../ui'

/** An edit, with the file as it was before it. */
export interface Edit {
  base: string
  text: string
  /** For a save: the iteration during which it was made. */
  iteration?: number
}

interface LastSave {
  /** The saves as one edit, from the first of which no added line is still in the file. */
  overwritten: Edit | null
  remember: (edit: Edit) => void
  forget: () => void
}

function isOverwritten({ base, text }: Edit, stored: string): boolean {
  const earlier = new Set(base.split('\n'))
  const added = text.split('\n').filter((line) => line.trim() !== '' && !earlier.has(line))
  return added.length > 0 && !added.some((line) => stored.includes(line))
}

const MAX_SAVES = 8
const NO_SAVES: Edit[] = []

/** An agent that read a file before some saves may write its own copy back after them. */
export function useLastSave(repoId: string, file: string, stored: string | null): LastSave {
  const [saves, setSaves, forget] = useDraft(`saves:${repoId}:${file}`, NO_SAVES)
  const overwritten = useMemo(() => {
    const last = saves.at(-1)
    // What the user took out again in a later save was not lost.
    const first = saves.find(
      (save) => stored !== null && isOverwritten(save, stored) && !isOverwritten(save, last?.text ?? ''),
    )
    return first && last ? { ...first, text: last.text } : null
  }, [saves, stored])
  return { overwritten, remember: (edit) => setSaves([...saves, edit].slice(-MAX_SAVES)), forget }
}
