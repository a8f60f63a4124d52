import { z } from 'zod'
import { UnsavedEntry, type formCalls, type formTopics } from '@shared/contract/forms'
import type { Engine } from '@main/engine'
import { matchProtected } from '@main/features/forms/match-protected'
import { UnsavedText } from '@main/features/forms/unsaved-text'
import { repoOf } from '@main/features/review/lookup'
import { onUnsubscribe, type Handlers } from '../handler-types'

export function formHandlers(engine: Engine): Handlers<typeof formCalls, typeof formTopics> {
  const unsaved = new UnsavedText(engine.store.documents.slot('unsaved', z.array(UnsavedEntry)))
  return {
    calls: {
      'unsaved.set': (entry) => unsaved.set(entry),
      'settings.matchProtected': ({ repoId, patterns }) => matchProtected(repoOf(engine, repoId), patterns),
      'history.locate'({ repoId }) {
        const listed = [repoId, repoOf(engine, repoId).parentId].find((id) => id !== null && engine.checkouts.has(id))
        return listed ? { repoId: listed } : null
      },
    },
    topics: {
      unsaved(_, emit, signal) {
        onUnsubscribe(
          signal,
          unsaved.changes.listen((entry) => emit({ isSnapshot: false, entries: [entry] })),
        )
        emit({ isSnapshot: true, entries: unsaved.all() })
      },
    },
  }
}
