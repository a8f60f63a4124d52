import { create } from 'zustand'

/** The open dialog: for one repository, or with no id for all. */
export const useStartDialog = create<{ open: { repoId?: string } | null }>(() => ({ open: null }))

export function openStart(repoId?: string): void {
  useStartDialog.setState({ open: { repoId } })
}

export function closeStart(): void {
  useStartDialog.setState({ open: null })
}
