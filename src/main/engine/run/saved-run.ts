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

/** The iterations that a crash cut off were used. */
export function progressOf(record: RunRecord): Progress {
  const counters = countersOf(record)
  const saved = savedLoopOf(record)
  return { ...counters, used: counters.used + (saved?.working ?? Number(saved?.phase === 'working')) }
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
  recordEnding(checkout, record.id, completeEnding(checkout, ending, progressOf(record).used))
  return true
}
