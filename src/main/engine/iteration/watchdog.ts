const TICK_MS = 1000
/** A longer gap between two ticks was sleep, and counts for only this much. */
const MAX_STEP_MS = 5000

/** Barks once, after `limitMs` of time awake since it was last fed. */
export class Watchdog {
  private readonly timer: NodeJS.Timeout
  private lastTick = performance.now()
  private elapsedMs = 0

  constructor(limitMs: number, bark: () => void) {
    this.timer = setInterval(
      () => {
        const now = performance.now()
        this.elapsedMs += Math.min(now - this.lastTick, MAX_STEP_MS)
        this.lastTick = now
        if (this.elapsedMs < limitMs) return
        this.cancel()
        bark()
      },
      Math.min(TICK_MS, Math.ceil(limitMs / 4)),
    )
  }

  feed(): void {
    this.elapsedMs = 0
    this.lastTick = performance.now()
  }

  cancel(): void {
    clearInterval(this.timer)
  }
}
