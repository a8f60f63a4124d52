import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import type { Engine } from './engine'
import type { Repo } from './repo/repo'

/** By then the window is up. */
const AFTER_LAUNCH_MS = 1000

/** Gives every plan a reading, and lets other work, such as opening a window, go on in between. */
export async function readPlans(engine: Engine): Promise<void> {
  const recalled: Repo[] = []
  for (const repo of engine.repos.all()) {
    if (repo.plan.hasReading || !isOpen(engine, repo)) continue
    if (repo.plan.recall()) recalled.push(repo)
    else repo.plan.refresh()
    await nextTurn()
  }
  if (recalled.length === 0) return
  readAgain(engine, recalled).catch((err: unknown) => engine.log.error({ err }, 'The plans could not be read'))
}

/** Makes the next launch quicker. */
export function leaveReadings({ repos }: Engine): void {
  for (const repo of repos.all()) repo.plan.leaveReading()
}

async function readAgain(engine: Engine, repos: Repo[]): Promise<void> {
  await delay(AFTER_LAUNCH_MS, undefined, { ref: false })
  for (const repo of repos) {
    if (isOpen(engine, repo)) repo.plan.refresh()
    await nextTurn()
  }
  // A branch may have been switched before it was watched.
  engine.changes.send()
}

function isOpen({ closing, repos }: Engine, repo: Repo): boolean {
  return !closing.aborted && repos.has(repo.id)
}
