import type { Engine } from '../engine'
import type { Checkout } from '../checkout/checkout'
import { endSurvivors, judgeCutOffWork, needsTidying } from './recover'
import { endInterrupted, interruptedRun } from './saved-run'
import { resumeRun } from './start'

/** Resolves once none of their processes is left, with how many runs there were. */
export async function stopRuns(checkouts: Checkout[]): Promise<number> {
  const stopped = checkouts.map(async (checkout) => {
    const { run } = checkout
    const interrupted = interruptedRun(checkout)
    checkout.cancel()
    run?.ask('stop')
    endInterrupted(checkout)
    if (interrupted) await checkout.queue.run(() => endSurvivors(checkout))
    await (run ? run.ended : needsTidying(checkout) && checkout.queue.run(() => judgeCutOffWork(checkout)))
    return run ?? interrupted
  })
  return (await Promise.all(stopped)).filter(Boolean).length
}

export function pauseRuns(checkouts: Checkout[]): number {
  const runs = checkouts.flatMap((checkout) => checkout.run ?? [])
  for (const run of runs) run.ask('pause')
  return runs.length
}

export async function resumeRuns(engine: Engine, checkouts: Checkout[]): Promise<number> {
  const resumed = checkouts.map(async (checkout) => {
    // Recovery may yet end an interrupted run.
    if (interruptedRun(checkout)) await checkout.queue.run(() => {})
    if (interruptedRun(checkout)) await resumeRun(engine, checkout, 'resume')
    checkout.run?.ask('resume')
    return checkout.run
  })
  return (await Promise.all(resumed)).filter(Boolean).length
}
