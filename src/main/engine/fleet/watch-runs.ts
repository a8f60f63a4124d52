import { goesOnByItself, replyDeadline } from '@shared/stay-awake'
import { watchForSleep } from './sleep-watch'
import { keepAwake } from './keep-awake'
import type { Engine } from '../engine'

/** While runs are going: keeps the machine awake, and notes any sleep that it could not prevent. */
export function watchRuns(engine: Engine): () => void {
  const awake = keepAwake()
  let stopSleepWatch: (() => void) | null = null
  const update = (): void => {
    const states = engine.checkouts.all().flatMap((checkout) => checkout.run?.status() ?? [])
    const pending =
      states.some(({ run }) => goesOnByItself(run)) ||
      replyDeadline(engine.settings.value, engine.inbox.items) > Date.now()
    // The app has Electron's own switch for this.
    if (!('type' in process)) awake.set(pending && engine.settings.value.keepAwake)
    if (states.length === 0) {
      stopSleepWatch?.()
      stopSleepWatch = null
    } else if (!stopSleepWatch) {
      stopSleepWatch = watchForSleep(recordSleep)
    }
  }
  const recordSleep = (from: number, to: number): void => {
    engine.store.waits.add({
      repoId: null,
      reason: 'sleep',
      startedAt: new Date(from).toISOString(),
      endedAt: new Date(to).toISOString(),
    })
  }
  const stopListening = engine.changes.listen(update)
  return () => {
    stopListening()
    stopSleepWatch?.()
    awake.set(false)
  }
}
