import type { draftingCalls, draftingTopics } from '@shared/contract/drafting'
import type { Drafts } from '@main/features/drafting/drafts'
import { previewDraft, writeDraft } from '@main/features/drafting/write-draft'
import type { Engine } from '@main/engine'
import { draftInquiry } from '@main/features/drafting/ask-agent'
import { onUnsubscribe, type Handlers } from '../handler-types'
import { follow } from './follow'

export function draftingHandlers(
  engine: Engine,
  drafts: Drafts,
): Handlers<typeof draftingCalls, typeof draftingTopics> {
  const { checkouts } = engine
  return {
    calls: {
      'drafting.start': ({ repoId, brief }) => drafts.start(checkouts.get(repoId), brief),
      'drafting.cancel': ({ repoId }) => drafts.cancel(checkouts.get(repoId)),
      'drafting.discard': ({ repoId }) => drafts.discard(checkouts.get(repoId)),
      'drafting.preview': ({ repoId, proposal, target }) => previewDraft(checkouts.get(repoId), proposal, target),
      'drafting.write': ({ repoId, proposal, target }) => writeDraft(checkouts.get(repoId), proposal, target),
    },
    topics: {
      draft({ repoId }, emit, signal) {
        const checkout = checkouts.get(repoId)
        follow(drafts.changes, signal, () => emit(drafts.of(checkout)))
      },
      async 'drafting.attend'({ repoId, brief, ...request }, emit, signal) {
        const checkout = checkouts.get(repoId)
        const inquiry = draftInquiry(checkout, brief)
        const { stop, result } = drafts.ask({ ...request, checkout, inquiry, onProgress: emit })
        onUnsubscribe(signal, () => stop.abort())
        emit(await result)
      },
    },
  }
}
