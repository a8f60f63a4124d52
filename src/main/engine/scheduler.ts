import { messageOf } from '@shared/errors'
import { setAlarm } from '../fleet/clock'
import { upcomingWindow, type Window } from '../fleet/schedule'
import { assign } from '../loop/assignment'
import { coalesced } from './channel'
import type { Engine } from './engine'
import { situationOf } from './iteration/look-ahead'
import type { Repo } from './repo/repo'
import { startRun } from './run/start'

/** Changes come in bursts, and a schedule is set by the minute. */
const REPLAN_MS = 500

/** The next window of its schedule that has not been acted on. The schedule for all leaves out worktrees and samples. */
export function windowOf(repo: Repo, now: number): Window | null {
  const shared = repo.parent || repo.record.demo ? null : repo.services.settings.value.schedule
  const schedule = repo.savedSettings().schedule ?? shared
  if (!schedule) return null
  const window = upcomingWindow(schedule, now)
  return window.opensAt === repo.ledger.value.lastWindowAt ? upcomingWindow(schedule, window.closesAt) : window
}

/**
 * Starts each repository once in each window of its schedule, also when the machine wakes or the engine starts inside one.
 * Returns the function that stops it.
 */
export function runSchedules(engine: Engine): () => void {
  let cancelAlarm: (() => void) | undefined
  const replan = coalesced(REPLAN_MS, () => {
    cancelAlarm?.()
    const now = Date.now()
    const due = engine.repos.all().flatMap((repo) => {
      const window = windowOf(repo, now)
      return window ? { repo, window } : []
    })
    for (const { repo, window } of due) if (window.opensAt <= now) void open(repo, window)
    if (due.length > 0) cancelAlarm = setAlarm(Math.min(...due.map(({ window }) => window.opensAt)), replan)
  })

  async function open(repo: Repo, { opensAt, closesAt }: Window): Promise<void> {
    try {
      repo.ledger.update({ lastWindowAt: opensAt })
      if (hasWork(repo)) await startRun(engine, { path: repo.path, origin: 'app', overrides: {}, deadline: closesAt })
    } catch (error) {
      repo.raise({ kind: 'warning', text: `The scheduled run could not start. ${messageOf(error)}` })
    }
  }

  const stopListening = engine.changes.listen(replan)
  replan()
  return () => {
    stopListening()
    replan.cancel()
    cancelAlarm?.()
  }
}

/** Whether starting it unasked would give an agent something to do. A question that is still open is not asked again. */
function hasWork(repo: Repo): boolean {
  const { plan } = repo.plan.refresh()
  if (!plan || repo.run) return false
  const asking = repo.services.inbox.items.some(
    ({ repoId, kind }) => repoId === repo.id && (kind === 'blocked' || kind === 'decide'),
  )
  const finished = repo.services.store.runs.latest(repo.id)?.ending?.outcome === 'complete'
  return !(asking && repo.savedSettings().onBlock === 'stop') && 'kind' in assign(situationOf(repo, plan, finished))
}
