import { useCallback, useEffect, useState } from 'react'
import type { CallOutput } from '@shared/contract'
import type { HistoryFilters } from '@shared/model/review'
import { client, useCall, type Remote } from '../../client'
import { toastError } from '../../ui'

type Page = CallOutput<'history.list'>

/** `fresh` replaces what `known` has of the same stretch of history, and the rest of `known` stays. */
function merge(known: Page | undefined, fresh: Page, before: number): Page {
  if (!known) return fresh
  const floor = fresh.next ?? 0
  const older = known.rows.filter(({ iteration }) => iteration < floor)
  return {
    rows: [...known.rows.filter(({ iteration }) => iteration >= before), ...fresh.rows, ...older],
    runs: [...new Map([...known.runs, ...fresh.runs].map((run) => [run.id, run])).values()],
    next: older.length > 0 ? known.next : fresh.next,
  }
}

interface History extends Remote<Page> {
  loadMore: () => void
}

/**
 * The newest page, and those below it as they are asked for.
 * A new `revision` fetches again the newest and the one at `selected`, which is where things change.
 */
export function useHistory(
  repoId: string,
  filters: HistoryFilters,
  selected: number | null,
  revision: string,
): History {
  const key = JSON.stringify({ repoId, filters, withWorktrees: true })
  const input = { repoId, filters, withWorktrees: true }
  const newest = useCall('history.list', input, revision)
  const [state, setState] = useState<{ key: string; top?: Page; page?: Page }>({ key })
  if (newest.data && newest.data !== state.top) {
    setState({ key, top: newest.data, page: merge(state.key === key ? state.page : undefined, newest.data, Infinity) })
  }
  const page = state.key === key ? state.page : undefined

  const load = useCallback(
    (before: number) =>
      void client.call('history.list', { ...(JSON.parse(key) as typeof input), before }).then((fresh) => {
        setState((old) => (old.key === key ? { ...old, page: merge(old.page, fresh, before) } : old))
      }, toastError),
    [key],
  )
  const next = page?.next ?? null
  const loadMore = useCallback(() => void (next !== null && load(next)), [load, next])

  const deep = selected !== null && selected < (newest.data?.next ?? 0) && selected >= (next ?? 0)
  useEffect(() => {
    if (deep) load(selected + 1)
  }, [deep, selected, revision, load])

  return { ...newest, data: page, loadMore }
}
