import type { planningCalls, planningTopics } from '@shared/contract/planning'
import type { Engine } from '../../engine/engine'
import type { Handlers } from '../handler-types'

export function planningHandlers(engine: Engine): Handlers<typeof planningCalls, typeof planningTopics> {
  return { calls: {}, topics: {} }
}
