import { notifyManager, QueryClient, type QueryFilters } from '@tanstack/react-query'
import type { CallName, TopicName } from '@shared/contract'
import { iterationsInHand } from '@shared/lanes'
import type { Overview } from '@shared/model/status'

// Views then change in the order in which the engine spoke: an event shows before the answer that followed it.
notifyManager.setScheduler(queueMicrotask)

/**
 * All that the screens know of the engine, keyed by `[name, input]`. An entry goes with its last view, so that a form
 * never opens on an old answer. The engine's events say when to fetch again; focus and the network's state do not.
 */
export const cache = new QueryClient({
  defaultOptions: {
    queries: { gcTime: 0, retry: false, networkMode: 'always', refetchOnWindowFocus: false, refetchOnReconnect: false },
  },
})

/** No repository's change alters these answers, or they cost too much to ask for at each. */
const NOT_FOLLOWED: ReadonlySet<unknown> = new Set<CallName>([
  'diff.file',
  'drafting.preview',
  'folders.complete',
  'history.screenshot',
  'issues.refresh',
  'plan.oldHistory',
  'plan.oldTranscript',
  'retention.diskUse',
  'search.find',
  'setup.tools',
  'worktrees.unsaved',
])

/** Answers that also depend on files, of which only a topic tells. */
export const REFRESHED_BY_TOPIC: Partial<Record<TopicName, CallName[]>> = {
  board: ['runs.previewPrompt'],
  document: ['runs.previewPrompt'],
}

async function refetch(filters: QueryFilters): Promise<void> {
  // A first fetch that is under way may have read the old state, and invalidating alone would wait for it.
  await cache.cancelQueries(filters)
  await cache.invalidateQueries(filters)
}

/** Fetches a call's answers again, for a change that no event announces. Settles once they are in. */
export async function refresh(name: CallName): Promise<void> {
  const filters: QueryFilters = { queryKey: [name], type: 'active' }
  await refetch(filters)
  // An event may have replaced that fetch with a newer one, which this joins.
  while (cache.isFetching(filters) > 0)
    await cache.refetchQueries({ ...filters, fetchStatus: 'fetching' }, { cancelRefetch: false })
}

export function refreshAll(): Promise<void> {
  return refetch({})
}

/** What an answer about a repository depends on, its worktrees included; with no id, one about all of them. */
function versionOf({ repos, inbox, unreviewed, nightStartedAt }: Overview, repoId?: string): string {
  const rootId = repos.find(({ id }) => id === repoId)?.parentId ?? repoId
  const versions = repos
    .filter(({ id, parentId }) => !repoId || (parentId ?? id) === rootId)
    .map(({ id, revision, done, total, run }) => [
      id,
      revision,
      done,
      total,
      run?.wait,
      iterationsInHand(run).map(({ iteration }) => iteration),
    ])
  return JSON.stringify(repoId ? versions : [versions, inbox.map(({ id }) => id), unreviewed, nightStartedAt])
}

/** Fetches again every answer that the step from one overview to the next has outdated. */
export function refreshOutdated(before: Overview, after: Overview): Promise<void> {
  return refetch({
    predicate({ queryKey: [name, input] }) {
      const repoId = (input as { repoId?: string } | null)?.repoId
      return !NOT_FOLLOWED.has(name) && versionOf(before, repoId) !== versionOf(after, repoId)
    },
  })
}
