import { useEffect } from 'react'
import { toastError } from '../../ui'
import { changeBoard } from './board-store'
import { undo } from './plan-edits'

/** Keys and pastes belong to a field or an overlay when they happen in one. */
const isForBoard = (event: Event): boolean =>
  !event.defaultPrevented &&
  !(event.target as HTMLElement).closest(
    'input:not([type=checkbox]), textarea, [role=dialog], [role=menu], [role=listbox]',
  )

export function usePageKeys(repoId: string, filter: { current: HTMLInputElement | null }, canAdd: boolean): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (!isForBoard(event) || event.altKey) return
      const chord = `${event.ctrlKey || event.metaKey ? 'Mod+' : ''}${event.key}`
      if (chord === 'Mod+z' && !event.shiftKey) undo(repoId).catch(toastError)
      else if (chord === 'n' && canAdd) changeBoard(repoId, { dialog: { kind: 'new' } })
      else if (chord === '/') filter.current?.focus()
      else return
      event.preventDefault()
    }
    const onPaste = (event: ClipboardEvent): void => {
      const pasted = event.clipboardData?.getData('text')
      if (!canAdd || !isForBoard(event) || !pasted?.trim()) return
      event.preventDefault()
      changeBoard(repoId, { dialog: { kind: 'list', pasted } })
    }
    document.addEventListener('keydown', onKey)
    document.addEventListener('paste', onPaste)
    return () => {
      document.removeEventListener('keydown', onKey)
      document.removeEventListener('paste', onPaste)
    }
  }, [repoId, filter, canAdd])
}
