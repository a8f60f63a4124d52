import type { laneCalls, laneTopics } from '@shared/contract/lanes'
import { UNKNOWN_USAGE } from '@shared/model/agent'
import { laneAdvice, type Engine } from '@main/engine'
import type { Drafts } from '@main/features/drafting/drafts'
import { orderInquiry } from '@main/features/lanes/propose-order'
import { onUnsubscribe, type Handlers } from '../handler-types'

export function laneHandlers({ checkouts }: Engine, drafts: Drafts): Handlers<typeof laneCalls, typeof laneTopics> {
  return {
    calls: {
      'lanes.advice'({ repoId }) {
        const checkout = checkouts.get(repoId)
        const plan = checkout.plan.shown
        return plan ? laneAdvice(checkout, plan) : { oneLane: null, noOrder: null }
      },
    },
    topics: {
      async 'lanes.proposeOrder'({ repoId, overrides }, emit, signal) {
        const checkout = checkouts.get(repoId)
        const inquiry = orderInquiry(await checkout.plan.require())
        if (signal.aborted) return
        const { stop, result } = drafts.ask({ checkout, inquiry, spent: UNKNOWN_USAGE, overrides, onProgress: emit })
        onUnsubscribe(signal, () => stop.abort())
        emit(await result)
      },
    },
  }
}
