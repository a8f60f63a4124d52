import type { RepoReport } from '@shared/model/review'
import type { Wait } from '@shared/model/run'

const SHORTEST_SHOWN_MS = 1000

interface Span {
  startedAt: string
  endedAt: string | null
}

/**
 * Where a repository's time went from its first run to `now`. `waits` are its own and the machine's sleeps.
 * Time after the last run counts only when that left work undone. Sleep outranks a wait that it fell in.
 */
export function idleTime(runs: Span[], waits: Wait[], workLeft: boolean, now: number): RepoReport['idle'] {
  const start = (span: Span): number => Date.parse(span.startedAt)
  const end = (span: Span): number => (span.endedAt === null ? now : Date.parse(span.endedAt))
  const overlap = (...spans: Span[]): number => Math.max(0, Math.min(...spans.map(end)) - Math.max(...spans.map(start)))
  const totals = new Map<RepoReport['idle'][number]['reason'], number>()
  const add = (reason: RepoReport['idle'][number]['reason'], ms: number): void =>
    void totals.set(reason, (totals.get(reason) ?? 0) + ms)
  const sleeps = waits.filter(({ reason }) => reason === 'sleep')

  runs.forEach((run, index) => {
    for (const wait of waits) {
      const waited = overlap(run, wait)
      const asleep = waited === 0 || wait.reason === 'sleep' ? [] : sleeps.map((sleep) => overlap(run, wait, sleep))
      add(
        wait.reason,
        asleep.reduce((rest, ms) => rest - ms, waited),
      )
    }
    const following = runs[index + 1]
    if (following) add('stopped', start(following) - end(run))
    else if (workLeft) add('stopped', now - end(run))
  })
  return [...totals]
    .map(([reason, ms]) => ({ reason, ms }))
    .filter(({ ms }) => ms >= SHORTEST_SHOWN_MS)
    .sort((a, b) => b.ms - a.ms)
}
