import { atClockTime } from '@shared/schedule'

/** Timers do not count time asleep on every system, so a long one looks at the clock again this often. */
const RECHECK_MS = 20_000

/** Calls `ring` once the wall clock reaches `at`, also after sleep or a clock change. Returns the function that cancels. */
export function setAlarm(at: number, ring: () => void): () => void {
  let timer: NodeJS.Timeout
  const arm = (): void => {
    const delayMs = Math.max(0, Math.min(at - Date.now(), RECHECK_MS))
    timer = setTimeout(() => (Date.now() >= at ? ring() : arm()), delayMs)
  }
  arm()
  return () => clearTimeout(timer)
}

export function nextClockTime(clockTime: string, after: number): number {
  const today = atClockTime(clockTime, after, 0)
  return today > after ? today : atClockTime(clockTime, after, 1)
}
