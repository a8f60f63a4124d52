import { join } from 'node:path'
import type { CallInput, CallOutput } from '@shared/contract'
import type { Engine } from '@main/engine'
import { idsOf, nameOf, repoOf, reposIn } from '../lookup'
import { doneUntil } from '../transcripts/retention'
import type { SearchWorker } from './search-worker'
import type { SearchFiles } from './searcher'

const DEFAULT_HITS = 50

export function searchFilesOf({ folders }: Engine): SearchFiles {
  return { database: folders.database, transcripts: folders.transcripts, index: join(folders.home, 'search.db') }
}

export async function find(
  engine: Engine,
  worker: SearchWorker,
  input: CallInput<'search.find'>,
): Promise<CallOutput<'search.find'>> {
  const answer = await worker.find({
    query: input.query,
    repoIds: idsOf(reposIn(engine, input.repoId)),
    limit: input.limit ?? DEFAULT_HITS,
    prunedBefore: doneUntil(engine, 'pruned').load() ?? '',
  })
  const hits = answer.hits.flatMap((hit) => {
    const found = engine.store.iterations.get(hit.repoId, hit.iteration)
    if (!found) return []
    return {
      ...hit,
      repoName: nameOf(repoOf(engine, hit.repoId)),
      taskId: found.taskId,
      title: found.title,
      startedAt: found.startedAt,
    }
  })
  return { ...answer, hits }
}
