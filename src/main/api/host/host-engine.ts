import { setTimeout as sleep } from 'node:timers/promises'
import type { EngineKind, EngineProcess } from '@shared/contract/wire'
import { listenOnSocket, type SocketServer } from '../transport/socket-server'
import { type OpenEngine, openEngine } from '../open-engine'
import { type AttachedEngine, attachEngine, notAnswering } from './attach-engine'
import { makeDataFolder } from './data-folder'
import { lockDataFolder } from './lock'
import { logUncaught } from './uncaught'

const RETRY_MS = 50
/** An engine holds the lock without listening while it recovers from a crash, and while it stops its agents. */
const MAX_RETRIES = 60_000 / RETRY_MS
/** How long a background engine stays with no run and no client, so that commands in a row share one. */
const LINGER_MS = 1500
const IDLE_POLL_MS = 100

/** The engine in this process. */
export interface HostedEngine extends Pick<OpenEngine, 'client' | 'engine'> {
  hosted: true
  isBusy(): boolean
  /** Settles once it has closed, which a background engine does by itself. */
  closed: Promise<void>
  /** Ends its runs and gives up the data folder. */
  close(): Promise<void>
}

/** Becomes the data folder's engine, or attaches to the one that it has. */
export async function hostEngine(home: string, kind: EngineKind): Promise<HostedEngine | AttachedEngine> {
  const self = { pid: process.pid, kind }
  makeDataFolder(home)
  for (let retries = 0; retries < MAX_RETRIES; retries++) {
    const unlock = lockDataFolder(home)
    if (unlock) return host(home, self, unlock)
    const attached = await attachEngine(home, kind === 'background' ? undefined : self)
    if (attached) return attached
    await sleep(RETRY_MS)
  }
  throw notAnswering(home)
}

async function host(home: string, self: EngineProcess, unlock: () => void): Promise<HostedEngine> {
  const background = self.kind === 'background'
  let opened: OpenEngine | undefined
  let server: SocketServer | undefined
  let idleWatch: NodeJS.Timeout | undefined
  let beginClosing = (): void => {}
  let stopLogging = (): void => {}

  const closed = new Promise<void>((resolve) => (beginClosing = resolve)).then(async () => {
    try {
      await opened?.close()
    } finally {
      // After the engine, so that a waiting command still hears how its run ended.
      await server?.close()
      stopLogging()
      unlock()
    }
  })

  function close(): Promise<void> {
    clearInterval(idleWatch)
    server?.stopListening()
    beginClosing()
    return closed
  }

  const isBusy = (): boolean => opened?.isBusy() ?? false

  function makeWay(): boolean {
    const willing = background && !isBusy() && server?.clientCount() === 1
    if (willing) void close()
    return willing
  }

  try {
    // A command that only reads must not restart a crashed run, and spend money, by starting an engine.
    opened = await openEngine({ home, resumeRuns: !background })
    stopLogging = logUncaught(opened.engine.log)
    server = await listenOnSocket({ home, client: opened.client, engine: self, makeWay })
  } catch (error) {
    await close()
    throw error
  }

  if (background) {
    let idleMs = 0
    idleWatch = setInterval(() => {
      // A client only holds the count, so that a script which polls the status cannot keep the engine for ever.
      if (isBusy() || opened?.awaitsReply()) idleMs = 0
      else if (!server?.clientCount()) idleMs += IDLE_POLL_MS
      if (idleMs >= LINGER_MS) void close()
    }, IDLE_POLL_MS)
  }
  return { hosted: true, client: opened.client, engine: opened.engine, isBusy, closed, close }
}
