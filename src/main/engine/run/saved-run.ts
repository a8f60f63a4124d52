import type { Environment } from '@main/adapters/process/command'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import type { RunRecord } from '@main/adapters/storage/runs'
import type { Progress } from '@main/rules/state'
import type { Checkout } from '../checkout/checkout'
import { completeEnding, recordEnding } from './endings'
import { countersOf, savedLoopOf } from './limits'

export { settingsOf } from './limits'

export async function environmentOf(checkout: Checkout, { request }: RunRecord): Promise<Environment> {
  return checkout.commandEnv ?? { ...(await loginEnvironment()), ...(request.path !== null && { PATH: request.path }) }
}

/** The iterations that a crash cut off were used. A worker that was still getting ready has none in history. */
export function progressOf({ services }: Checkout, record: RunRecord): Progress {
  const counters = countersOf(record)
  const saved = savedLoopOf(record)
  const working = saved?.working ?? Number(saved?.phase === 'working')
  const begun = services.store.iterations.ofRun(record).length
  return { ...counters, used: Math.max(counters.used, Math.min(counters.used + working, begun)) }
}

/** The run that a dead engine left, and that nobody has resumed. */
export function interruptedRun(checkout: Checkout): RunRecord | null {
  const latest = checkout.run ? null : checkout.services.store.runs.latest(checkout.id)
  return latest?.endedAt === null ? latest : null
}

export function endInterrupted(checkout: Checkout): boolean {
  const record = interruptedRun(checkout)
  if (!record) return false
  const ending = { outcome: 'stopped', message: 'Nightloop was cut off during this run.' } as const
  recordEnding(checkout, record.id, completeEnding(checkout, ending, progressOf(checkout, record).used))
  return true
}
