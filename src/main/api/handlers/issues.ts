import type { issueCalls, issueTopics } from '@shared/contract/issues'
import { forgeStatusOf, refreshForgeStatus, type Engine } from '@main/engine'
import type { Handlers } from '../handler-types'

export function issueHandlers(engine: Engine): Handlers<typeof issueCalls, typeof issueTopics> {
  return {
    calls: {
      'issues.status': ({ repoId }) => forgeStatusOf(engine.checkouts.get(repoId)),
      'issues.refresh': ({ repoId }) => refreshForgeStatus(engine.checkouts.get(repoId)),
    },
    topics: {},
  }
}
