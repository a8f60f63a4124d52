import { addUsage, UNKNOWN_USAGE } from '@shared/model/agent'
import { IterationRow } from '@shared/model/iteration'
import { countUnreviewed, type RepoReport, type Report, type ReviewItem } from '@shared/model/review'
import type { Engine } from '@main/engine'
import type { Slot } from '@main/adapters/storage/documents'
import { HistoryQueries, type IterationKey } from '@main/adapters/storage/history-queries'
import type { RepoRecord } from '@main/adapters/storage/repos'
import { iterationOf, nameOf, reposIn } from '../lookup'
import { idleTime } from './idle'
import { assessRisk } from './risk'

/** A repository's share of the list. Far more than a night's work. */
const MAX_ITEMS = 1000

const placeSlot = (engine: Engine): Slot<IterationKey> =>
  engine.store.documents.slot('review-place', IterationRow.pick({ repoId: true, iteration: true }))

export function buildReport(engine: Engine, repoId?: string): Report {
  const queries = new HistoryQueries(engine.store)
  const parts = reposIn(engine, repoId)
    .map((repo) => ({ repo, totals: queries.unreviewedTotals(repo.id) }))
    .map(({ repo, totals: { since, ...counts } }) => {
      const rows = queries.page([repo.id], { unreviewed: true }, Infinity, MAX_ITEMS)
      const from = [since, engine.night.startedAt].flatMap((at) => at ?? []).sort()[0]
      const rejectedByUser = from === undefined ? 0 : queries.countRejectedByUser(repo.id, from)
      const report: RepoReport = { ...counts, rejectedByUser, ...keptWork(rows), ...standing(engine, repo, since) }
      return { repo, since, report, rows }
    })
    .filter(({ repo, since, report }) => !repo.removed || since !== null || report.rejectedByUser)
  const repos = parts.map(({ report }) => report)
  const items = parts
    .flatMap(({ report, rows }) => rows.map((row) => ({ row, repoName: report.name, ...assessRisk(row) })))
    .sort((a, b) => b.weight - a.weight || a.row.startedAt.localeCompare(b.row.startedAt))
    .map(({ row, repoName, risk, why }): ReviewItem => ({ ...row, repoName, risk, why }))
  const total = repos.reduce((sum, repo) => sum + countUnreviewed(repo), 0)
  return {
    since: parts.flatMap(({ since }) => since ?? []).sort()[0] ?? null,
    repos,
    items,
    omitted: total - items.length,
    ...repos.reduce(addUsage, UNKNOWN_USAGE),
    place: placeSlot(engine).load(),
  }
}

export function setPlace(engine: Engine, key: IterationKey): void {
  const { repoId, iteration } = iterationOf(engine, key)
  placeSlot(engine).save({ repoId, iteration })
}

export function accept(engine: Engine, keys: IterationKey[], undo: boolean): void {
  const review = undo ? null : { decision: 'accepted' as const, note: '', at: new Date().toISOString() }
  engine.store.transaction(() => {
    for (const key of keys) {
      const found = iterationOf(engine, key)
      if (found.verdict === null || found.review?.decision === 'rejected') continue
      engine.store.iterations.update(found.repoId, found.iteration, { review })
    }
  })
}

export function acceptAll(engine: Engine, repoId?: string): void {
  for (const { id } of reposIn(engine, repoId)) {
    new HistoryQueries(engine.store).acceptAll(id, new Date().toISOString())
  }
}

function keptWork(rows: IterationRow[]): Pick<RepoReport, 'commits' | 'linesAdded' | 'linesRemoved'> {
  const kept = rows.filter(({ asideRef }) => asideRef === null)
  return {
    commits: new Set(kept.flatMap(({ commits }) => commits)).size,
    linesAdded: kept.reduce((sum, row) => sum + row.linesAdded, 0),
    linesRemoved: kept.reduce((sum, row) => sum + row.linesRemoved, 0),
  }
}

function standing(
  engine: Engine,
  repo: RepoRecord,
  since: string | null,
): Pick<RepoReport, 'repoId' | 'name' | 'path' | 'questions' | 'ending' | 'idle'> {
  const latest = engine.store.runs.latest(repo.id)
  const ending = latest?.ending && latest.endedAt ? { ...latest.ending, at: latest.endedAt } : null
  const runs = since === null ? [] : new HistoryQueries(engine.store).runTimes(repo.id, since)
  const waits = runs[0]
    ? engine.store.waits.since(runs[0].startedAt).filter(({ repoId }) => (repoId ?? repo.id) === repo.id)
    : []
  const asked = engine.store.inbox
    .open()
    .filter(({ repoId, kind }) => repoId === repo.id && (kind === 'decide' || kind === 'blocked'))
  return {
    repoId: repo.id,
    name: nameOf(repo),
    path: repo.path,
    questions: asked.map(({ text }) => text),
    ending,
    idle: idleTime(runs, waits, ending?.outcome !== 'complete', Date.now()),
  }
}
