import { writeFile } from 'node:fs/promises'
import { MINUTE_MS, SECOND_MS } from '@shared/format'
import type { Activity } from '../run/activity'

export interface Heartbeat {
  /** Call whenever the agent prints. */
  beat(at: Date): void
  stop(): void
}

/**
 * Keeps a run's status true to its agent's output: when that last came, and whether it has gone silent.
 * It touches `file` every second, which shows after a crash until when the agent was being watched.
 */
export function startHeartbeat(activity: Activity, idleTimeoutMs: number, file: string): Heartbeat {
  const silentAfterMs = Math.min(MINUTE_MS, idleTimeoutMs / 2)
  let lastAt = Date.now()
  let untold = false
  let silent = false

  const timer = setInterval(() => {
    // Without the file, recovery only takes fewer changes for the agent's.
    writeFile(file, '').catch(() => {})
    if (untold) activity.changed()
    untold = false
    if (silent || Date.now() - lastAt < silentAfterMs) return
    silent = true
    activity.show('Silent')
  }, SECOND_MS)

  return {
    beat(at) {
      lastAt = at.getTime()
      untold = true
      activity.heard(at)
      if (silent) activity.show('Working')
      silent = false
    },
    stop: () => clearInterval(timer),
  }
}
