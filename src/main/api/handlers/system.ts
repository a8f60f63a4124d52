import type { systemCalls, systemTopics } from '@shared/contract/system'
import type { Engine } from '../../engine/engine'
import type { Handlers } from '../handler-types'

export function systemHandlers(
  engine: Engine,
): Handlers<Pick<typeof systemCalls, 'notices.test'>, typeof systemTopics> {
  return { calls: { 'notices.test': () => engine.notices.test() }, topics: {} }
}
