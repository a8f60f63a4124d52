import { useInfiniteQuery, type InfiniteData } from '@tanstack/react-query'
import { useCallback } from 'react'
import type { CallOutput } from '@shared/contract'
import { HistoryFilters } from '@shared/model/review'
import { type Remote, client, cache, remoteOf } from '../../client'

type HistoryPage = CallOutput<'history.list'>

function joined({ pages }: InfiniteData<HistoryPage>): HistoryPage {
  return {
    rows: pages.flatMap(({ rows }) => rows),
    runs: pages.flatMap(({ runs }) => runs),
    next: pages.at(-1)?.next ?? null,
  }
}

/** The newest page, and those below it as they are asked for. */
export function useHistory(repoId: string, filters: HistoryFilters): Remote<HistoryPage> & { loadMore: () => void } {
  const input = { repoId, filters, withWorktrees: true }
  const query = useInfiniteQuery(
    {
      queryKey: ['history.list', input, 'pages'],
      queryFn: ({ pageParam }) => client.call('history.list', { ...input, before: pageParam }),
      initialPageParam: undefined as number | undefined,
      getNextPageParam: ({ next }) => next,
      select: joined,
    },
    cache,
  )
  const { hasNextPage, isFetching, isError, fetchNextPage } = query
  const loadMore = useCallback(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage()
  }, [hasNextPage, isFetching, isError, fetchNextPage])
  return { ...remoteOf(query), loadMore }
}
