import type { Client } from '@shared/contract'
import { DEFAULT_GLOBAL_SETTINGS, type GlobalSettings } from '@shared/model/settings'
import { createDispatcher } from './dispatcher'
import { allHandlers } from './handlers'
import {
  Channel,
  Fleet,
  foldersOf,
  Inbox,
  leaveReadings,
  Night,
  openLog,
  overviewOf,
  recover,
  Registry,
  runSchedules,
  stopRuns,
  StoredValue,
  watchRuns,
  type Engine,
  type Log,
  type Services,
} from '@main/engine'
import { createNotices } from '@main/features/notices'
import { openStore, type Store } from '@main/adapters/storage/store'

export interface EngineOptions {
  home: string
  /** False for an engine that a command started for its own needs: it takes up no run and follows no schedule unasked. */
  resumeRuns: boolean
}

export interface OpenEngine {
  engine: Engine
  client: Client
  isBusy(): boolean
  /** Stops every run, and resolves when none of their processes is left. */
  close(): Promise<void>
}

/** Wires the parts together. The caller must hold the data folder's lock. */
export function openEngine({ home, resumeRuns }: EngineOptions): Promise<OpenEngine> {
  return Promise.resolve().then(() => {
    const store = openStore(foldersOf(home).database)
    const logFile = openLog(foldersOf(home).logs)
    const closing = new AbortController()
    const engine = assemble(home, store, logFile.log, closing.signal)
    const dispatcher = createDispatcher(allHandlers(engine), (err, name) =>
      engine.log.error({ err, name }, 'A call failed'),
    )

    const recovered = recover(engine, resumeRuns).catch((err: unknown) => engine.log.error({ err }, 'Recovery failed'))
    engine.closers.push(() => Promise.resolve().then(() => leaveReadings(engine)))
    const stopWatching = watchRuns(engine)
    const stopSchedules = resumeRuns ? runSchedules(engine) : null
    // A command must not read history that recovery is about to correct. The app shows it as it changes.
    const afterRecovery: Client['call'] = (name, input) => recovered.then(() => dispatcher.call(name, input))

    return {
      engine,
      client: resumeRuns ? dispatcher : { ...dispatcher, call: afterRecovery },
      isBusy: () => engine.checkouts.all().some((checkout) => checkout.run !== null || checkout.queue.isBusy),
      async close() {
        closing.abort()
        stopSchedules?.()
        for (const checkout of engine.checkouts.all()) checkout.cancel()
        await Promise.all([recovered, stopRuns(engine.checkouts.all().filter((checkout) => checkout.run))])
        await Promise.all(engine.checkouts.all().map((checkout) => checkout.queue.run(() => checkout.close())))
        stopWatching()
        await Promise.allSettled(engine.closers.map((close) => close()))
        await engine.notices.close()
        dispatcher.endSubscriptions()
        await logFile.close()
        store.db.close()
      },
    }
  })
}

function assemble(home: string, store: Store, log: Log, closing: AbortSignal): Engine {
  const changes = new Channel()
  const settings = new StoredValue<GlobalSettings>(store.documents.slot('settings'), DEFAULT_GLOBAL_SETTINGS)
  const night = new Night(store)
  const fleet = new Fleet({
    settings: () => settings.value,
    spent: () => night.spent(),
    gates: store.documents.slot('gates'),
  })
  const notices = createNotices({
    settings: () => settings.value,
    outbox: store.documents.slot('outbox'),
    status: () => overviewOf(engine),
    log,
  })
  const inbox = new Inbox(
    store.inbox,
    // An item is raised inside a transaction, and is announced once that has been committed.
    (notice) => queueMicrotask(() => notices.publish(notice)),
    () => changes.send(),
  )
  const services: Services = {
    folders: foldersOf(home),
    store,
    log,
    settings,
    fleet,
    night,
    inbox,
    notices,
    changes,
    closing,
  }
  const engine: Engine = { ...services, checkouts: new Registry(services), closers: [] }
  return engine
}
