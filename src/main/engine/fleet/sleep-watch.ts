const TICK_MS = 5000
/** A timer this late was not merely held up by a busy machine. */
const SLEEP_GAP_MS = 30_000

/** Reports each stretch in which this process did not run. Returns the function that stops watching. */
export function watchForSleep(onWake: (from: number, to: number) => void): () => void {
  let last = Date.now()
  const timer = setInterval(() => {
    const now = Date.now()
    if (now - last > SLEEP_GAP_MS) onWake(last, now)
    last = now
  }, TICK_MS)
  return () => clearInterval(timer)
}
