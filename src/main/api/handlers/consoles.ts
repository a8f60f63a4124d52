import type { consoleCalls, consoleTopics } from '@shared/contract/consoles'
import type { Engine } from '@main/engine'
import { Consoles } from '@main/features/setup/consoles'
import { openConsole } from '@main/features/setup/open-console'
import { untilClosing } from '@main/features/setup/target'
import type { Handlers } from '../handler-types'

export function consoleHandlers(engine: Engine): Handlers<typeof consoleCalls, typeof consoleTopics> {
  const consoles = new Consoles()
  const opened = new Set<Promise<void>>()
  engine.closers.push(async () => void (await Promise.allSettled(opened)))
  return {
    calls: {
      'console.write': ({ consoleId, text }) => consoles.get(consoleId).write(text),
      'console.resize': ({ consoleId, cols, rows }) => consoles.get(consoleId).resize(cols, rows),
    },
    topics: {
      console(asked, emit, signal) {
        const session = openConsole(engine, consoles, asked, { ...asked, emit, signal: untilClosing(engine, signal) })
        opened.add(session)
        return session.finally(() => opened.delete(session))
      },
    },
  }
}
