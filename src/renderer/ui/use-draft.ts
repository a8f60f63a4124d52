import { useCallback } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'

const useDrafts = create<Record<string, unknown>>()(persist(() => ({}), { name: 'nightloop.drafts' }))

/**
 * State that outlives its component, a reload and the window: for whatever the user has typed and not yet sent.
 * Until it is set, and again once it is discarded, its value is `saved`. Values must survive JSON.
 */
export function useDraft<T>(key: string, saved: T): [value: T, set: (value: T) => void, discard: () => void] {
  const draft = useDrafts((drafts) => drafts[key]) as T | undefined
  const set = useCallback((value: T) => useDrafts.setState({ [key]: value }), [key])
  const discard = useCallback(() => useDrafts.setState({ [key]: undefined }), [key])
  return [draft === undefined ? saved : draft, set, discard]
}
