import { messageOf } from '@shared/errors'
import type { RepoSettings } from '@shared/model/settings'
import { assign } from '../../loop/assignment'
import type { Engine } from '../engine'
import { situationOf } from '../iteration/look-ahead'
import type { Repo } from '../repo/repo'
import { endInterrupted, interruptedRun, startRun, takeUpRun } from './start'

/** Resolves once none of their processes is left, with how many runs there were. */
export async function stopRuns(repos: Repo[]): Promise<number> {
  const stopped = repos.map(async (repo) => {
    const { run } = repo
    if (!run) return endInterrupted(repo)
    run.ask('stop')
    await run.ended
    return true
  })
  return (await Promise.all(stopped)).filter(Boolean).length
}

export function pauseRuns(repos: Repo[]): number {
  const runs = repos.flatMap((repo) => repo.run ?? [])
  for (const run of runs) run.ask('pause')
  return runs.length
}

export async function resumeRuns(engine: Engine, repos: Repo[]): Promise<number> {
  let resumed = 0
  for (const repo of repos) {
    const interrupted = interruptedRun(repo)
    if (interrupted)
      await repo.queue.run(() => {}).then(() => (repo.run ? undefined : takeUpRun(engine, repo, interrupted)))
    repo.run?.ask('resume')
    resumed += Number(repo.run !== null)
  }
  return resumed
}

/** Whether starting it unasked would give an agent something to do. A question that is still open is not asked again. */
export function hasWork(repo: Repo): boolean {
  const { plan } = repo.plan.refresh()
  if (!plan || repo.run) return false
  const asking = repo.services.inbox.items.some(
    ({ repoId, kind }) => repoId === repo.id && (kind === 'blocked' || kind === 'decide'),
  )
  const finished = repo.services.store.runs.latest(repo.id)?.ending?.outcome === 'complete'
  return !(asking && repo.savedSettings().onBlock === 'stop') && 'kind' in assign(situationOf(repo, plan, finished))
}

export async function startAll(
  engine: Engine,
  overrides: Partial<RepoSettings>,
): Promise<{ repoId: string; problem: string | null }[]> {
  // A repository that runs in a worktree starts that worktree itself.
  const idle = engine.repos.all().filter((repo) => !repo.parent?.savedSettings().worktree && hasWork(repo))
  const results = []
  for (const repo of idle) {
    const started = startRun(engine, { path: repo.path, origin: 'app', overrides })
    results.push({ repoId: repo.id, problem: await started.then(() => null, messageOf) })
  }
  return results
}
