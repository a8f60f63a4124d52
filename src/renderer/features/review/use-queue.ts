import { useEffect, useMemo, useState } from 'react'
import type { Report, ReviewItem } from '@shared/model/review'
import { routes } from '@shared/routes'
import { client, refresh } from '../../client'
import { navigate, useRoute, withQuery } from '../../router'
import { toastError } from '../../ui'
import { keyOf, type IterationKey } from '../iteration/names'

export interface Queue {
  items: ReviewItem[]
  /** Null on the report. */
  open: IterationKey | null
  /** Of `open` in `items`; -1 when it is not among them. */
  index: number
  /** Where the user left off, if that still waits. */
  place: ReviewItem | undefined
  /** With no item, the report. */
  routeOf: (item?: IterationKey) => string
  go: (item?: IterationKey) => void
  /** Leaves the open item for the one after it. */
  moveOn: () => void
  accept: (items: IterationKey[]) => void
  /** Takes back the latest acceptance; absent when there is none. */
  undo: (() => void) | undefined
}

/** What waits for review. Accepted items leave it at once, without waiting for the engine. */
export function useQueue(report: Report): Queue {
  const { query } = useRoute()
  const [accepted, setAccepted] = useState<IterationKey[][]>([])
  // Those that the report does not know of yet. After that it alone says what waits.
  const [unconfirmed, setUnconfirmed] = useState<IterationKey[][]>([])
  const items = useMemo(() => {
    const gone = new Set(unconfirmed.flat().map(keyOf))
    return report.items.filter((item) => !gone.has(keyOf(item)))
  }, [report, unconfirmed])

  const [repoId, iteration] = [query.get('repo'), Number(query.get('iteration'))]
  const open = repoId && iteration ? { repoId, iteration } : null
  const indexOf = (key: IterationKey | null): number => items.findIndex((item) => key && keyOf(item) === keyOf(key))
  const index = indexOf(open)
  useEffect(() => {
    // A bad address is reported by the pane, and losing the place harms nothing.
    if (repoId && iteration) client.call('review.setPlace', { repoId, iteration }).catch(() => undefined)
  }, [repoId, iteration])

  const routeOf = (item?: IterationKey): string =>
    withQuery(routes.review, item ? { repo: item.repoId, iteration: item.iteration, tab: query.get('tab') } : {})
  const go = (item?: IterationKey): void => navigate(routeOf(item), { replace: true })
  const [visited, setVisited] = useState<IterationKey | null>(null)
  if (open && (!visited || keyOf(visited) !== keyOf(open))) setVisited(open)

  const forget = (batch: IterationKey[]): void => setAccepted((all) => all.filter((other) => other !== batch))
  const latest = accepted.at(-1)
  return {
    items,
    open,
    index,
    place: items[indexOf(visited ?? report.place)],
    routeOf,
    go,
    moveOn: () => go(items[index + 1] ?? items.find((_, other) => other !== index)),
    accept(chosen) {
      const batch = chosen.map((item) => ({ repoId: item.repoId, iteration: item.iteration }))
      setAccepted((all) => [...all, batch])
      setUnconfirmed((all) => [...all, batch])
      void client
        .call('review.accept', { items: batch })
        .then(
          () => refresh('review.report'),
          (error: unknown) => {
            forget(batch)
            toastError(error)
          },
        )
        .finally(() => setUnconfirmed((all) => all.filter((other) => other !== batch)))
    },
    undo:
      latest &&
      (() => {
        forget(latest)
        client.call('review.accept', { items: latest, undo: true }).catch(toastError)
        if (latest.length === 1) go(latest[0])
      }),
  }
}
