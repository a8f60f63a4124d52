import { MINUTE_MS, SECOND_MS } from '@shared/format'
import type { RunContext } from '../run/context'

export interface Heartbeat {
  /** Call whenever the agent prints. */
  beat(at: Date): void
  stop(): void
}

/** Keeps a run's status true to its agent's output: when that last came, and whether it has gone silent. */
export function startHeartbeat(context: RunContext): Heartbeat {
  const silentAfterMs = Math.min(MINUTE_MS, context.settings.idleTimeoutMs / 2)
  let lastAt = Date.now()
  let untold = false
  let silent = false

  const timer = setInterval(() => {
    if (untold) context.checkout.services.changes.send()
    untold = false
    if (silent || Date.now() - lastAt < silentAfterMs) return
    silent = true
    context.show('Silent')
  }, SECOND_MS)

  return {
    beat(at) {
      lastAt = at.getTime()
      untold = true
      if (context.current) context.current.lastOutputAt = at.toISOString()
      if (silent) context.show('Working')
      silent = false
    },
    stop: () => clearInterval(timer),
  }
}
