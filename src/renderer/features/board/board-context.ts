import { createContext, useContext } from 'react'
import type { Plan } from '@shared/model/plan'
import type { Card } from './cards'

export interface BoardView {
  repoId: string
  plan: Plan
  /** Every card in work order, whatever the filter. */
  cards: Card[]
}

export const BoardContext = createContext<BoardView | null>(null)

export function useBoard(): BoardView {
  const board = useContext(BoardContext)
  if (!board) throw new Error('A part of the board was shown outside it.')
  return board
}
