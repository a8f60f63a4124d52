import { useEffect, useEffectEvent } from 'react'

const TAKES_KEYS = 'input:not([type=range], [type=checkbox]), textarea, [role=dialog], [role=menu], [role=listbox]'

/** Single keys that act anywhere on the screen, except while the user types or a dialog is open. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key]
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return
    if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return
    event.preventDefault()
    // Only moving may repeat: a key held down must not accept work that nobody saw.
    if (!event.repeat || event.key === 'j' || event.key === 'k') action()
  })
  useEffect(() => {
    document.addEventListener('keydown', onKey, true)
    return () => document.removeEventListener('keydown', onKey, true)
  }, [])
}
