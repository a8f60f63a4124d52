import type { calls, topics } from '@shared/contract'
import { Drafts } from '@main/features/drafting/drafts'
import type { Replies } from '@main/features/replies'
import type { Engine } from '@main/engine'
import type { Handlers } from '../handler-types'
import { consoleHandlers } from './consoles'
import { documentHandlers } from './documents'
import { draftingHandlers } from './drafting'
import { formHandlers } from './forms'
import { issueHandlers } from './issues'
import { laneHandlers } from './lanes'
import { planningHandlers } from './planning'
import { replyHandlers } from './replies'
import { repoHandlers } from './repos'
import { reviewHandlers } from './review'
import { runHandlers } from './runs'
import { setupHandlers } from './setup'
import { systemHandlers } from './system'

type All = Handlers<typeof calls, typeof topics>

export function allHandlers(engine: Engine, replies: Replies): All {
  const drafts = new Drafts(engine)
  return merge(
    repoHandlers(engine),
    runHandlers(engine, drafts),
    planningHandlers(engine),
    documentHandlers(engine),
    draftingHandlers(engine, drafts),
    formHandlers(engine),
    issueHandlers(engine),
    laneHandlers(engine, drafts),
    reviewHandlers(engine),
    setupHandlers(engine),
    consoleHandlers(engine),
    replyHandlers(replies),
    systemHandlers(engine),
  )
}

/** Each area's type demands a handler for every name in its contract file, so together they are complete. */
function merge(...areas: { calls: object; topics: object }[]): All {
  return {
    calls: Object.assign({}, ...areas.map((area) => area.calls)) as All['calls'],
    topics: Object.assign({}, ...areas.map((area) => area.topics)) as All['topics'],
  }
}
