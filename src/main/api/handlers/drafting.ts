import type { draftingCalls, draftingTopics } from '@shared/contract/drafting'
import type { Drafts } from '../../drafting/drafts'
import { previewDraft, writeDraft } from '../../drafting/write-draft'
import type { Engine } from '../../engine/engine'
import { onUnsubscribe, type Handlers } from '../handler-types'
import { follow } from './follow'

export function draftingHandlers(
  engine: Engine,
  drafts: Drafts,
): Handlers<typeof draftingCalls, typeof draftingTopics> {
  const { repos } = engine
  return {
    calls: {
      'drafting.start': ({ repoId, brief }) => drafts.start(repos.get(repoId), brief),
      'drafting.cancel': ({ repoId }) => drafts.cancel(repos.get(repoId)),
      'drafting.discard': ({ repoId }) => drafts.discard(repos.get(repoId)),
      'drafting.preview': ({ repoId, proposal, target }) => previewDraft(repos.get(repoId), proposal, target),
      'drafting.write': ({ repoId, proposal, target }) => writeDraft(repos.get(repoId), proposal, target),
    },
    topics: {
      draft({ repoId }, emit, signal) {
        const repo = repos.get(repoId)
        follow(drafts.changes, signal, () => emit(drafts.of(repo)))
      },
      async 'drafting.attend'({ repoId, ...request }, emit, signal) {
        const { stop, result } = drafts.ask({ ...request, repo: repos.get(repoId), onProgress: emit })
        onUnsubscribe(signal, () => stop.abort())
        emit(await result)
      },
    },
  }
}
