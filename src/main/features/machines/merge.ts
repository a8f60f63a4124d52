import type { CallName, CallOutput } from '@shared/contract'
import { addUsage } from '@shared/model/agent'
import { ReviewItem } from '@shared/model/review'
import type { Overview, RepoStatus } from '@shared/model/status'
import type { Machine } from './machine'

type Merge<N extends CallName> = (local: CallOutput<N>, remote: CallOutput<N>) => CallOutput<N>

const RISKS = ReviewItem.shape.risk.options

const sum = (local: number, remote: number): number => local + remote
const earliest = (times: (string | null)[]): string | null => times.filter(Boolean).sort()[0] ?? null

/** Calls that go to every machine when they name no repository, and how the answers are joined. */
export const MERGES: { [N in CallName]?: Merge<N> } = {
  'runs.stop': sum,
  'runs.pause': sum,
  'runs.resume': sum,
  'runs.timeline': (local, remote) => ({
    iterations: [...local.iterations, ...remote.iterations],
    // A wait with no repository is a machine's sleep, which would be drawn across every lane.
    waits: [...local.waits, ...remote.waits.filter(({ repoId }) => repoId !== null)],
  }),
  'review.report': (local, remote) => ({
    since: earliest([local.since, remote.since]),
    repos: [...local.repos, ...remote.repos],
    items: [...local.items, ...remote.items].sort((a, b) => RISKS.indexOf(a.risk) - RISKS.indexOf(b.risk)),
    omitted: local.omitted + remote.omitted,
    ...addUsage(local, remote),
    place: local.place ?? remote.place,
  }),
  'review.markdown': (local, remote) => `${local}\n\n${remote}`,
  'review.acceptAll': () => {},
  'search.find': (local, remote) => ({
    hits: [...local.hits, ...remote.hits].sort((a, b) => b.startedAt.localeCompare(a.startedAt)),
    more: local.more || remote.more,
    unindexed: local.unindexed + remote.unindexed,
  }),
}

/** Settings and quotas stay this machine's own. */
export function mergeOverviews(local: Overview, machines: Machine[]): Overview {
  const remotes = machines.flatMap(({ overview, connected }) =>
    overview ? [connected ? overview : { ...overview, repos: overview.repos.map(outOfReach) }] : [],
  )
  const all = [local, ...remotes]
  return {
    ...local,
    repos: all.flatMap(({ repos }) => repos),
    inbox: all.flatMap(({ inbox }) => inbox),
    nightStartedAt: earliest(all.map(({ nightStartedAt }) => nightStartedAt)),
    usage: all.map(({ usage }) => usage).reduce(addUsage),
    unreviewed: all.map(({ unreviewed }) => unreviewed).reduce(sum),
    machines: machines.map(({ host, connected, problem }) => ({ host, connected, problem })),
  }
}

/** What it is doing now is unknown, so it must not go on showing as running. */
function outOfReach(repo: RepoStatus): RepoStatus {
  const problem = `${repo.machine} is not connected. Loops there carry on; Nightloop keeps trying to reach it.`
  return { ...repo, state: 'waiting', activity: 'Not connected', problem, run: null }
}
