import { create } from 'zustand'

/** The open dialog, and the repository that it begins with. */
export const usePreflightDialog = create<{ open: { repoId?: string } | null }>(() => ({ open: null }))

export function openPreflight(repoId?: string): void {
  usePreflightDialog.setState({ open: { repoId } })
}

export function closePreflight(): void {
  usePreflightDialog.setState({ open: null })
}

/** How many fixes have been saved from findings. */
export const useRemedies = create(() => ({ applied: 0 }))
