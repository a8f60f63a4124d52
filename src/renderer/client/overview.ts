import { create } from 'zustand'
import { failureOf, type Failure } from '@shared/errors'
import type { Overview, RepoStatus } from '@shared/model/status'
import { connection, follow } from './client'

interface EngineState {
  /** The last one received, which stays while the engine is out of reach. */
  overview: Overview | null
  failure: Failure | null
  /** Grows each time the engine is reached again. */
  reconnections: number
}

export const useEngine = create<EngineState>(() => ({ overview: null, failure: null, reconnections: 0 }))

/** Keeps the old object for a repository that did not change, so that its views do not render again. */
function reuseUnchanged(repos: RepoStatus[], previous: RepoStatus[] = []): RepoStatus[] {
  const known = new Map(previous.map((repo) => [JSON.stringify(repo), repo]))
  return repos.map((repo) => known.get(JSON.stringify(repo)) ?? repo)
}

function receive(overview: Overview): void {
  useEngine.setState((state) => ({
    overview: { ...overview, repos: reuseUnchanged(overview.repos, state.overview?.repos) },
    failure: null,
    reconnections: state.reconnections + (state.failure ? 1 : 0),
  }))
}

/** Follows the overview for the life of the page. */
export function watchEngine(): void {
  const fail = (failure: Failure): void => useEngine.setState({ failure })
  const stop = follow('overview', {}, receive, fail)
  connection()
    .greet()
    .catch((error: unknown) => {
      const failure = failureOf(error)
      if (failure.code === 'disconnected') return
      stop()
      useEngine.setState({ overview: null, failure })
    })
}

/** Screens are only shown once there is an overview. */
export function useOverview(): Overview {
  const overview = useEngine((state) => state.overview)
  if (!overview) throw new Error('A screen was shown before the engine had answered.')
  return overview
}

export function useRepo(repoId: string | null | undefined): RepoStatus | undefined {
  return useEngine((state) => state.overview?.repos.find((repo) => repo.id === repoId))
}
