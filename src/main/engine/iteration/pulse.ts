import { MINUTE_MS, SECOND_MS } from '@shared/format'
import type { Shift } from './shift'

export interface Pulse {
  /** Call whenever the agent prints. */
  beat(at: Date): void
  stop(): void
}

/** Keeps a run's status true to its agent's output: when that last came, and whether it has gone silent. */
export function takePulse(shift: Shift): Pulse {
  const silentAfterMs = Math.min(MINUTE_MS, shift.settings.idleTimeoutMs / 2)
  let lastAt = Date.now()
  let untold = false
  let silent = false

  const timer = setInterval(() => {
    if (untold) shift.repo.services.changes.send()
    untold = false
    if (silent || Date.now() - lastAt < silentAfterMs) return
    silent = true
    shift.show('Silent')
  }, SECOND_MS)

  return {
    beat(at) {
      lastAt = at.getTime()
      untold = true
      if (shift.current) shift.current.lastOutputAt = at.toISOString()
      if (silent) shift.show('Working')
      silent = false
    },
    stop: () => clearInterval(timer),
  }
}
