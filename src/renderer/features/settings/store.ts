import { create } from 'zustand'

/** Text typed into a setting and not yet saved, by binding. It stays off the disk, since a mistyped one may hold a key. */
export const useUnsaved = create<Record<string, string | undefined>>(() => ({}))
