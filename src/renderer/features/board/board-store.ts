import { create } from 'zustand'
import type { Filter } from './cards'

export type BoardDialog =
  { kind: 'new' | 'reset' | 'old-history' } | { kind: 'list'; pasted?: string } | { kind: 'split'; id: string }

export interface BoardState {
  view: 'columns' | 'graph'
  filter: Filter
  selected: ReadonlySet<string>
  dialog: BoardDialog | null
  /** The edits that can be undone, the latest last. */
  edits: { editId: string; summary: string }[]
}

const FRESH: BoardState = {
  view: 'columns',
  filter: { text: '', onlyWarnings: false },
  selected: new Set(),
  dialog: null,
  edits: [],
}

const useBoards = create<Record<string, BoardState>>(() => ({}))

export function useBoardState<T>(repoId: string, select: (state: BoardState) => T): T {
  return useBoards((boards) => select(boards[repoId] ?? FRESH))
}

export function boardState(repoId: string): BoardState {
  return useBoards.getState()[repoId] ?? FRESH
}

export function changeBoard(repoId: string, change: Partial<BoardState>): void {
  useBoards.setState({ [repoId]: { ...boardState(repoId), ...change } })
}
