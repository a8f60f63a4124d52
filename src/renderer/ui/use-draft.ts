import { useCallback } from 'react'
import { useUnsavedValues, setUnsaved } from '../client/unsaved'

/**
 * State that is kept in the data folder, and so outlives a reload and the engine and is the same in every tab: for
 * whatever the user has typed and not yet sent. Until it is set, and again once it is discarded, its value is `saved`.
 * Values must survive JSON.
 */
export function useDraft<T>(key: string, saved: T): [value: T, set: (value: T) => void, discard: () => void] {
  const draft = useUnsavedValues((values) => values[key]) as T | undefined
  const set = useCallback((value: T) => setUnsaved(key, value), [key])
  const discard = useCallback(() => setUnsaved(key, undefined), [key])
  return [draft === undefined ? saved : draft, set, discard]
}
