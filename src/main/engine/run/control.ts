import type { Engine } from '../engine'
import type { Repo } from '../repo/repo'
import { tidyUpAfter } from './recover'
import { endInterrupted, interruptedRun, takeUpRun } from './start'

/** Resolves once none of their processes is left, with how many runs there were. */
export async function stopRuns(repos: Repo[]): Promise<number> {
  const stopped = repos.map(async (repo) => {
    const { run } = repo
    const interrupted = interruptedRun(repo)
    repo.callOff()
    run?.ask('stop')
    endInterrupted(repo)
    await (interrupted ? tidyUpAfter(repo, interrupted) : run?.ended)
    return run ?? interrupted
  })
  return (await Promise.all(stopped)).filter(Boolean).length
}

export function pauseRuns(repos: Repo[]): number {
  const runs = repos.flatMap((repo) => repo.run ?? [])
  for (const run of runs) run.ask('pause')
  return runs.length
}

export async function resumeRuns(engine: Engine, repos: Repo[]): Promise<number> {
  const resumed = repos.map(async (repo) => {
    // Recovery may yet end an interrupted run.
    if (interruptedRun(repo)) await repo.queue.run(() => {})
    if (interruptedRun(repo)) await takeUpRun(engine, repo, 'resume')
    repo.run?.ask('resume')
    return repo.run
  })
  return (await Promise.all(resumed)).filter(Boolean).length
}
