import type { systemCalls, systemTopics } from '@shared/contract/system'
import { removeDemo, startDemo } from '../../demo/demo'
import type { Engine } from '../../engine/engine'
import { SerialQueue } from '../../engine/serial-queue'
import { collectDiagnostics } from '../../setup/diagnostics'
import type { Handlers } from '../handler-types'

export function systemHandlers(engine: Engine): Handlers<typeof systemCalls, typeof systemTopics> {
  const demo = new SerialQueue()
  return {
    calls: {
      'diagnostics.collect': () => collectDiagnostics(engine),
      'demo.start': () => demo.run(() => startDemo(engine)),
      'demo.remove': () => demo.run(() => removeDemo(engine)),
      'notices.test': () => engine.notices.test(),
    },
    topics: {},
  }
}
