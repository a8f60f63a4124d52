import { isDeepStrictEqual } from 'node:util'
import type { documentCalls, documentTopics } from '@shared/contract/documents'
import { documentsOf, foldersAbove, readDocument, requireDocument, saveDocument } from '../../documents/plan-documents'
import { Channel } from '../../engine/channel'
import type { Engine } from '../../engine/engine'
import { FolderWatch } from '../../engine/repo/folder-watch'
import { ownPrompt } from '../../plans'
import { onUnsubscribe, type Handlers } from '../handler-types'
import { follow } from './follow'

function whenChanged<T>(emit: (event: T) => void): (event: T) => void {
  let last: T | undefined
  return (event) => {
    if (!isDeepStrictEqual(event, last)) emit((last = event))
  }
}

export function documentHandlers({ repos }: Engine): Handlers<typeof documentCalls, typeof documentTopics> {
  const saves = new Channel()
  return {
    calls: {
      // An editor hears what the file holds before it hears how its save went.
      'documents.save': ({ repoId, file, base, text }) =>
        saveDocument(repos.get(repoId), file, base, text).finally(() => saves.send()),
      'documents.ownPrompt': ({ repoId, mode }) => ownPrompt(repos.get(repoId).plan.require(), mode),
    },
    topics: {
      documents({ repoId }, emit, signal) {
        const repo = repos.get(repoId)
        const send = whenChanged(emit)
        repo.plan.refresh()
        follow(repo.boardChanges, signal, () => {
          const { shown, reading } = repo.plan
          const taskFile = shown && shown.fields.length > 0 ? shown.file : null
          send({ documents: documentsOf(repo), taskFile, problem: reading.problem })
        })
      },
      document({ repoId, file }, emit, signal) {
        const repo = repos.get(repoId)
        requireDocument(repo, file)
        const send = whenChanged(emit)
        const changes = new Channel()
        const watch = new FolderWatch(() => changes.send())
        const look = (): void => {
          watch.set(foldersAbove(repo, file))
          send(readDocument(repo, file))
        }
        onUnsubscribe(signal, saves.listen(look))
        onUnsubscribe(signal, () => watch.close())
        follow(changes, signal, look)
      },
    },
  }
}
