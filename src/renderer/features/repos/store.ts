import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export interface RepoDialog {
  kind: 'worktree' | 'relocate'
  repoId: string
}

export const useRepoDialog = create<{ open: RepoDialog | null }>(() => ({ open: null }))

export function openRepoDialog(kind: RepoDialog['kind'], repoId: string): void {
  useRepoDialog.setState({ open: { kind, repoId } })
}

export function closeRepoDialog(): void {
  useRepoDialog.setState({ open: null })
}

/** By repository, the time of the last ending that the user closed. */
export const useHiddenEndings = create<Record<string, string>>()(persist(() => ({}), { name: 'nightloop.endings' }))
