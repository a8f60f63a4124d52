import { goesOnByItself } from '@shared/stay-awake'
import { setFlagsFromString } from 'node:v8'
import { watchForSleep } from './sleep-watch'
import { keepAwake } from './keep-awake'
import type { Engine } from '../engine'

/** By itself V8 lets garbage reach three times what is in use, and memory then swings by 40 MB or more all night. */
const COLLECT_SOONER = '--heap-growing-percent=50'

/** While runs are going: keeps memory level and the machine awake, and notes any sleep that it could not prevent. */
export function watchRuns(engine: Engine): () => void {
  const awake = keepAwake()
  let stopSleepWatch: (() => void) | null = null
  const update = (): void => {
    const states = engine.checkouts.all().flatMap((checkout) => checkout.run?.status() ?? [])
    const pending = states.some(({ run }) => goesOnByItself(run))
    // The app has Electron's own switch for this.
    if (!('type' in process)) awake.set(pending && engine.settings.value.keepAwake)
    if (states.length === 0) {
      stopSleepWatch?.()
      stopSleepWatch = null
    } else if (!stopSleepWatch) {
      stopSleepWatch = watchForSleep(recordSleep)
      setFlagsFromString(COLLECT_SOONER)
    }
  }
  const recordSleep = (from: number, to: number): void => {
    engine.store.waits.add({
      repoId: null,
      reason: 'sleep',
      startedAt: new Date(from).toISOString(),
      endedAt: new Date(to).toISOString(),
    })
    engine.checkouts.all().forEach((checkout) => checkout.touch())
  }
  const stopListening = engine.changes.listen(update)
  return () => {
    stopListening()
    stopSleepWatch?.()
    awake.set(false)
  }
}
