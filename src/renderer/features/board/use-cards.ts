import { useMemo, useState } from 'react'
import { iterationsInHand } from '@shared/lanes'
import type { Board, RepoStatus } from '@shared/model/status'
import { useFromOverview } from '../../client'
import { type Card, cardsOf } from './cards'

/** Returns a function that swaps each card for the last one like it, so that only changed cards are drawn again. */
function cardRecycler(): (cards: Card[]) => Card[] {
  let known = new Map<string, Card>()
  return (cards) => {
    const keyed = cards.map((card) => {
      const key = JSON.stringify({ ...card, task: { ...card.task, line: 0 } })
      return [key, known.get(key) ?? card] as const
    })
    known = new Map(keyed)
    return keyed.map(([, card]) => card)
  }
}

export function useCards(repo: RepoStatus, board: Board): Card[] {
  const [recycle] = useState(cardRecycler)
  const running = useFromOverview(({ repos }) =>
    iterationsInHand(repos.find(({ id }) => id === repo.id)?.run).flatMap(({ taskId }) => taskId ?? []),
  )
  const inbox = useFromOverview((overview) => overview.inbox.filter((item) => item.repoId === repo.id))
  return useMemo(() => recycle(cardsOf(board, running ?? [], inbox ?? [])), [recycle, board, running, inbox])
}
