import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { CallInput, CallOutput } from '@shared/contract'
import { plural } from '@shared/format'
import type { Iteration, IterationRow } from '@shared/model/iteration'
import type { IterationDetail } from '@shared/model/review'
import { Run } from '@shared/model/run'
import { PROMPT_FILE, type Engine } from '@main/engine'
import { HistoryQueries, type IterationKey } from '@main/adapters/storage/history-queries'
import { listScreenshots } from './diffs/screenshots'
import { familyOf, folderOf, idsOf, iterationOf, readerOf, repoOf, repositoryGone } from './lookup'

const PAGE_ROWS = 100
const MAX_ATTEMPTS_SHOWN = 50

export function listHistory(engine: Engine, input: CallInput<'history.list'>): CallOutput<'history.list'> {
  const { repoId, withWorktrees, filters = {}, before = Infinity, limit = PAGE_ROWS } = input
  const repos = withWorktrees ? familyOf(engine, repoId) : [repoOf(engine, repoId)]
  const found = new HistoryQueries(engine.store).page(idsOf(repos), filters, before, limit + 1)
  const rows = found.slice(0, limit)
  const runs = [...new Set(rows.map(({ runId }) => runId))].map((id) => Run.parse(engine.store.runs.get(id)))
  return { rows, runs, next: found.length > limit ? (rows.at(-1)?.iteration ?? null) : null }
}

export async function describeIteration(engine: Engine, key: IterationKey): Promise<IterationDetail> {
  const found = iterationOf(engine, key)
  const queries = new HistoryQueries(engine.store)
  const family = idsOf(familyOf(engine, key.repoId))
  const later = family.flatMap((id) => queries.after(id, found.iteration, 1)).map(({ iteration }) => iteration)
  const [prompt, screenshots, commits] = await Promise.all([
    readFile(join(folderOf(engine, found), PROMPT_FILE), 'utf8').catch(() => null),
    listScreenshots(engine, found),
    commitsOf(engine, found),
  ])
  return {
    ...found,
    ...commits,
    prompt,
    screenshots,
    attempts: otherAttempts(queries, found),
    previous: queries.page(family, {}, found.iteration, 1)[0]?.iteration ?? null,
    next: later.length > 0 ? Math.min(...later) : null,
  }
}

function otherAttempts(queries: HistoryQueries, { repoId, taskId, iteration }: Iteration): IterationRow[] {
  if (taskId === null) return []
  const attempts = queries.page([repoId], { taskId }, Infinity, MAX_ATTEMPTS_SHOWN)
  return attempts.filter((row) => row.iteration !== iteration).reverse()
}

async function commitsOf(
  engine: Engine,
  found: Iteration,
): Promise<Pick<IterationDetail, 'commitDetails' | 'missing'>> {
  const reader = readerOf(engine, found.repoId)
  if (!reader) return { commitDetails: [], missing: [repositoryGone(engine, found.repoId)] }
  const [present, { head }] = await Promise.all([reader.describe(found.commits), reader.head()])
  const away = await reader.notIn(
    head,
    present.map(({ id }) => id),
  )
  const lost = found.commits.length - present.length
  const missing: string[] = []
  if (lost > 0) missing.push(`Git no longer has ${plural(lost, 'commit')} of this iteration.`)
  if (away.size > 0 && found.asideRef === null) {
    missing.push(
      `The current branch does not hold ${plural(away.size, 'commit')} of this iteration: it was rebased, reset or switched.`,
    )
  }
  const commitDetails = present.map(({ id, subject, author, at }) => ({
    id,
    subject,
    author,
    at,
    onBranch: !away.has(id),
  }))
  return { commitDetails, missing }
}
