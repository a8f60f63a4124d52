import { skipToken, useQuery } from '@tanstack/react-query'
import { Failure, failureOf } from '@shared/errors'
import { GlobalSettings } from '@shared/model/settings'
import { Overview, RepoStatus } from '@shared/model/status'
import { cache, refreshAll, refreshOutdated } from './cache'
import { follow, connection, client } from './client'
import { useOutage, NO_OUTAGE } from './outage'

const KEY = ['overview', {}]
// The last one stays while the engine is out of reach.
cache.setQueryDefaults(['overview'], { gcTime: Infinity })

export function currentOverview(): Overview | undefined {
  return cache.getQueryData<Overview>(KEY)
}

function receive(overview: Overview): void {
  const before = currentOverview()
  cache.setQueryData(KEY, overview)
  if (useOutage.getState().failure) {
    useOutage.setState(NO_OUTAGE)
    void refreshAll()
  } else if (before) void refreshOutdated(before, overview)
}

/** Follows the overview for the life of the page. */
export function watchEngine(): void {
  const fail = (failure: Failure): void => useOutage.setState(({ since }) => ({ failure, since: since ?? Date.now() }))
  const stop = follow('overview', {}, receive, fail)
  connection()
    .greet()
    .catch((error: unknown) => {
      const failure = failureOf(error)
      if (failure.code === 'disconnected') return
      stop()
      void cache.resetQueries({ queryKey: KEY })
      fail(failure)
    })
}

/** Renders again only when the selected part changes. Undefined until the engine has answered. */
export function useFromOverview<T>(select: (overview: Overview) => T): T | undefined {
  return useQuery<Overview, Error, T>({ queryKey: KEY, queryFn: skipToken, select }, cache).data
}

const whole = (overview: Overview): Overview => overview

/** Screens are only shown once there is an overview. */
export function useOverview(): Overview {
  const overview = useFromOverview(whole)
  if (!overview) throw new Error('A screen was shown before the engine had answered.')
  return overview
}

export function useRepo(repoId: string | null | undefined): RepoStatus | undefined {
  return useFromOverview(({ repos }) => repos.find((repo) => repo.id === repoId))
}

/** The answer goes into the cache, because the overview that carries it comes a moment later. */
export async function saveGlobalSettings(change: Partial<GlobalSettings>): Promise<void> {
  const settings = await client.call('settings.setGlobal', { settings: change })
  cache.setQueryData<Overview>(KEY, (overview) => overview && { ...overview, settings })
}
