import { create } from 'zustand'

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
