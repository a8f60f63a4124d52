import { isDeepStrictEqual } from 'node:util'
import type { documentCalls, documentTopics } from '@shared/contract/documents'
import {
  documentsOf,
  foldersAbove,
  readDocument,
  requireDocument,
  saveDocument,
} from '@main/features/documents/plan-documents'
import { Channel, FolderWatch, type Engine } from '@main/engine'
import { ownPrompt } from '@main/adapters/plans'
import { onUnsubscribe, type Handlers } from '../handler-types'
import { follow } from './follow'

function whenChanged<T>(emit: (event: T) => void): (event: T) => void {
  let last: T | undefined
  return (event) => {
    if (!isDeepStrictEqual(event, last)) emit((last = event))
  }
}

export function documentHandlers({ checkouts }: Engine): Handlers<typeof documentCalls, typeof documentTopics> {
  const saves = new Channel()
  return {
    calls: {
      // An editor hears what the file holds before it hears how its save went.
      'documents.save': ({ repoId, file, base, text }) =>
        saveDocument(checkouts.get(repoId), file, base, text).finally(() => saves.send()),
      'documents.ownPrompt': async ({ repoId, mode }) => ownPrompt(await checkouts.get(repoId).plan.require(), mode),
    },
    topics: {
      async documents({ repoId }, emit, signal) {
        const checkout = checkouts.get(repoId)
        const send = whenChanged(emit)
        await checkout.plan.refresh()
        if (signal.aborted) return
        follow(checkout.boardChanges, signal, () => {
          const { shown, reading } = checkout.plan
          const taskFile = shown && shown.fields.length > 0 ? shown.file : null
          send({ documents: documentsOf(checkout), taskFile, problem: reading.problem })
        })
      },
      document({ repoId, file }, emit, signal) {
        const checkout = checkouts.get(repoId)
        requireDocument(checkout, file)
        const send = whenChanged(emit)
        const changes = new Channel()
        const watch = new FolderWatch(() => changes.send())
        const look = (): void => {
          watch.set(foldersAbove(checkout, file))
          send(readDocument(checkout, file))
        }
        onUnsubscribe(signal, saves.listen(look))
        onUnsubscribe(signal, () => watch.close())
        follow(changes, signal, look)
      },
    },
  }
}
