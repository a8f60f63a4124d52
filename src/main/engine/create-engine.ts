import { DEFAULT_GLOBAL_SETTINGS, GlobalSettings } from '@shared/model/settings'
import { openStore } from '@main/adapters/storage/store'
import { Channel } from './channel'
import type { Engine } from './engine'
import { Fleet } from './fleet/fleet'
import { Gates } from './fleet/gates'
import { Night } from './fleet/night'
import { runSchedules } from './fleet/scheduler'
import { watchRuns } from './fleet/watch-runs'
import { foldersOf } from './folders'
import { openLog } from './log'
import type { Notices } from './notices'
import { Inbox } from './project/inbox'
import { Registry } from './project/registry'
import { pickUpAfterCrash } from './run/after-crash'
import { stopRuns } from './run/control'
import type { Services } from './services'
import { StoredValue } from './stored-value'

export interface CreatedEngine {
  engine: Engine
  /** Picks up after a dead engine and, with `resumeRuns`, resumes its runs and follows schedules. */
  start(resumeRuns: boolean): Promise<void>
  /** Stops every run, and resolves when none of their processes is left. */
  stop(): Promise<void>
  /** Closes the log and the database. */
  close(): Promise<void>
}

/** Wires the engine's parts together. The caller must hold the data folder's lock. */
export function createEngine(
  home: string,
  createNotices: (parts: Pick<Services, 'store' | 'settings' | 'log'>) => Notices,
): CreatedEngine {
  const folders = foldersOf(home)
  const store = openStore(folders.database)
  const logFile = openLog(folders.logs)
  const closing = new AbortController()
  const settings = new StoredValue(store.documents, 'settings', GlobalSettings, DEFAULT_GLOBAL_SETTINGS)
  const night = new Night(store)
  const notices = createNotices({ store, settings, log: logFile.log })
  const services: Services = {
    folders,
    store,
    log: logFile.log,
    settings,
    fleet: new Fleet({
      settings: () => settings.value,
      spent: () => night.spent(),
      gates: store.documents.slot('gates', Gates),
    }),
    night,
    inbox: new Inbox(store, notices),
    notices,
    changes: new Channel(),
    closing: closing.signal,
  }
  const engine: Engine = { ...services, checkouts: new Registry(services), closers: [] }
  const stopWatching = watchRuns(engine)
  let stopSchedules: (() => void) | undefined
  let recovered: Promise<void> | undefined

  return {
    engine,
    start(resumeRuns) {
      recovered = pickUpAfterCrash(engine, resumeRuns).catch((err: unknown) =>
        engine.log.error({ err }, 'Recovery failed'),
      )
      if (resumeRuns) stopSchedules = runSchedules(engine)
      return recovered
    },
    async stop() {
      const checkouts = engine.checkouts.all()
      closing.abort()
      stopSchedules?.()
      for (const checkout of checkouts) checkout.cancel()
      await Promise.all([recovered, stopRuns(checkouts.filter(({ run }) => run))])
      await Promise.all(engine.checkouts.all().map((checkout) => checkout.queue.run(() => checkout.close())))
      stopWatching()
      await Promise.allSettled(engine.closers.map((close) => close()))
      await notices.close()
    },
    async close() {
      await logFile.close()
      store.db.close()
    },
  }
}
