import type { systemCalls, systemTopics } from '@shared/contract/system'
import { removeDemo, startDemo } from '@main/features/demo/demo'
import { SerialQueue, type Engine } from '@main/engine'
import { collectDiagnostics } from '@main/features/setup/diagnostics'
import type { Handlers } from '../handler-types'

export function systemHandlers(engine: Engine): Handlers<typeof systemCalls, typeof systemTopics> {
  const demo = new SerialQueue()
  return {
    calls: {
      'diagnostics.collect': () => collectDiagnostics(engine),
      'demo.start': () => demo.run(() => startDemo(engine)),
      'demo.remove': () => demo.run(() => removeDemo(engine)),
      'notices.watchers': () => engine.notices.watchers(),
      'notices.results': () => engine.notices.results(),
      'notices.test': () => engine.notices.test(),
    },
    topics: {},
  }
}
