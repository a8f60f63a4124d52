import { useSyncExternalStore } from 'react'

/** The same width as in the style sheets. */
const phone = matchMedia('(max-width: 700px)')

function onChange(listener: () => void): () => void {
  phone.addEventListener('change', listener)
  return () => phone.removeEventListener('change', listener)
}

/** Whether there is room for one column only. For what a style sheet cannot do, such as leaving a pane unloaded. */
export function usePhone(): boolean {
  return useSyncExternalStore(onChange, () => phone.matches)
}
