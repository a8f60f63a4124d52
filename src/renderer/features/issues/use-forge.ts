import { useQuery } from '@tanstack/react-query'
import { MINUTE_MS } from '@shared/format'
import type { ForgeStatus } from '@shared/model/issues'
import { client, useCall } from '../../client'
import { cache } from '../../client/cache'

const POLL_MS = 5 * MINUTE_MS

export function useForgeStatus(repoId: string): ForgeStatus | undefined {
  return useCall('issues.status', { repoId }).data
}

/** Has the forge read now, and every few minutes while the page is in view. What it finds arrives as the status. */
export function useForgeReading(
  repoId: string,
  enabled: boolean,
): { problem?: string; pending: boolean; again(): void } {
  const { data, error, isFetching, refetch } = useQuery(
    {
      queryKey: ['issues.refresh', { repoId }],
      queryFn: () => client.call('issues.refresh', { repoId }),
      refetchInterval: POLL_MS,
      enabled,
    },
    cache,
  )
  return { problem: error?.message ?? data?.problem ?? undefined, pending: isFetching, again: () => void refetch() }
}
