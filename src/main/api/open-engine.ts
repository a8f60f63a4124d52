import { z } from 'zod'
import type { Client } from '@shared/contract'
import { createEngine, overviewOf, type Engine } from '@main/engine'
import { createNotices } from '@main/features/notices'
import { Replies } from '@main/features/replies'
import { reportCutOffRewinds } from '@main/features/review/actions/saved-rewinds'
import { createDispatcher } from './dispatcher'
import { allHandlers } from './handlers'

export interface EngineOptions {
  home: string
  /** False for an engine that a command started for its own needs: it takes up no run and follows no schedule unasked. */
  resumeRuns: boolean
}

export interface OpenEngine {
  engine: Engine
  client: Client
  isBusy(): boolean
  /** A question is out with a phone, whose reply this engine would take. */
  awaitsReply(): boolean
  /** Stops every run, and resolves when none of their processes is left. */
  close(): Promise<void>
}

/** Wires the parts together. The caller must hold the data folder's lock. */
export function openEngine({ home, resumeRuns }: EngineOptions): Promise<OpenEngine> {
  return Promise.resolve().then(() => {
    const created = createEngine(home, ({ store, settings, log }) =>
      createNotices({
        settings: () => settings.value,
        // The outbox parses its own value, and starts afresh from a damaged one.
        outbox: store.documents.slot('outbox', z.unknown()),
        status: () => overviewOf(engine),
        report: (text) => engine.inbox.raise(null, { kind: 'warning', text }),
        relay: { chats: () => replies.chats(), send: (to, notice) => replies.send(to, notice) },
        log,
      }),
    )
    const engine: Engine = created.engine
    const replies: Replies = new Replies(engine)
    const dispatcher = createDispatcher(allHandlers(engine, replies), (err, name) =>
      engine.log.error({ err, name }, 'A call failed'),
    )
    const started = Promise.all([reportCutOffRewinds(engine), created.start(resumeRuns)])
    if (resumeRuns) void started.then(() => replies.follow())
    // A command must not read a status that is about to be corrected. The app shows it as it changes.
    const afterStart: Client['call'] = (name, input) => started.then(() => dispatcher.call(name, input))

    return {
      engine,
      client: resumeRuns ? dispatcher : { ...dispatcher, call: afterStart },
      isBusy: () => engine.checkouts.all().some((checkout) => checkout.run !== null || checkout.queue.isBusy),
      awaitsReply: () => replies.isAwaited(),
      async close() {
        await created.stop()
        dispatcher.endSubscriptions()
        await created.close()
      },
    }
  })
}
