import type { IterationRow } from '@shared/model/iteration'
import type { HistoryFilters, Trends } from '@shared/model/review'
import { ROW_COLUMNS } from './iterations'
import type { Store } from './store'

const IN_LIST = 'IN (SELECT value FROM json_each(?))'
const UNREVIEWED = 'review IS NULL AND verdict IS NOT NULL'
const WORKED_MS = `round((unixepoch(endedAt, 'subsec') - unixepoch(startedAt, 'subsec')) * 1000)`

export type IterationKey = Pick<IterationRow, 'repoId' | 'iteration'>

export interface UnreviewedTotals extends Pick<IterationRow, 'tokens' | 'costUsd'> {
  verified: number
  unverified: number
  rejected: number
  other: number
  workedMs: number
  since: string | null
}

/** The questions that history, review and trends ask. Each is answered from an index, or reads a bounded number of rows. */
export class HistoryQueries {
  constructor(private readonly store: Pick<Store, 'iterations'>) {}

  /** Newest first. One query a repository: over several at once SQLite would sort them whole. */
  page(repoIds: string[], filters: HistoryFilters, before: number, limit: number): IterationRow[] {
    const [where, params] = conditions(filters)
    const sql = `
      SELECT ${ROW_COLUMNS} FROM iterations INDEXED BY ${indexFor(filters)} WHERE repoId = ? AND iteration < ? ${where}
      ORDER BY iteration DESC LIMIT ?`
    return repoIds
      .flatMap((repoId) => this.all<IterationRow>(sql, repoId, before, ...params, limit))
      .sort((a, b) => b.iteration - a.iteration)
      .slice(0, limit)
  }

  /** Oldest first. */
  after(repoId: string, iteration: number, limit: number): IterationRow[] {
    const sql = `SELECT ${ROW_COLUMNS} FROM iterations WHERE repoId = ? AND iteration > ? ORDER BY iteration LIMIT ?`
    return this.all(sql, repoId, iteration, limit)
  }

  /** The first and last finished iterations of a run. */
  runSpan(runId: number): { first: number | null; last: number | null } {
    const sql =
      'SELECT min(iteration) AS first, max(iteration) AS last FROM iterations WHERE runId = ? AND verdict IS NOT NULL'
    return this.all<{ first: number; last: number }>(sql, runId)[0] ?? { first: null, last: null }
  }

  unreviewedTotals(repoId: string): UnreviewedTotals {
    const sql = `
      SELECT total(verdict = 'verified') AS verified, total(verdict = 'unverified') AS unverified,
        total(verdict = 'rejected') AS rejected, total(verdict NOT IN ('verified', 'unverified', 'rejected')) AS other,
        total(${WORKED_MS}) AS workedMs, sum(tokens) AS tokens, sum(costUsd) AS costUsd, min(startedAt) AS since
      FROM iterations WHERE repoId = ? AND ${UNREVIEWED}`
    return this.all<UnreviewedTotals>(sql, repoId)[0] as UnreviewedTotals
  }

  countRejectedByUser(repoId: string, since: string): number {
    const sql = `
      SELECT count(*) AS count FROM iterations INDEXED BY iterations_by_time
      WHERE startedAt >= ? AND repoId = ? AND review ->> 'decision' = 'rejected'`
    return this.all<{ count: number }>(sql, since, repoId)[0]?.count ?? 0
  }

  acceptAll(repoId: string, at: string): void {
    const review = JSON.stringify({ decision: 'accepted', note: '', at } satisfies IterationRow['review'])
    this.store.iterations.table.run(
      `UPDATE iterations SET review = ? WHERE repoId = ? AND ${UNREVIEWED}`,
      review,
      repoId,
    )
  }

  /** Runs that had not ended by then, oldest first. */
  runTimes(repoId: string, since: string): { startedAt: string; endedAt: string | null }[] {
    const sql = 'SELECT startedAt, endedAt FROM runs WHERE repoId = ? AND (endedAt IS NULL OR endedAt >= ?) ORDER BY id'
    return this.all(sql, repoId, since)
  }

  passRates(repoIds: string[]): Trends['agents'] {
    const sql = `
      SELECT agent, model, count(*) AS firstAttempts,
        sum(verdict = 'verified' AND coalesce(review ->> 'decision', '') != 'rejected') AS passed
      FROM iterations WHERE repoId ${IN_LIST} AND attempt = 1 AND taskId IS NOT NULL AND verdict != 'interrupted'
      GROUP BY agent, model ORDER BY firstAttempts DESC`
    return this.all(sql, JSON.stringify(repoIds))
  }

  /** Finished iterations in the order they were recorded. `position` is the cursor for the next call. */
  recorded(repoIds: string[], position: number, limit: number): (IterationRow & { position: number })[] {
    const sql = `
      SELECT rowid AS position, ${ROW_COLUMNS} FROM iterations
      WHERE rowid > ? AND +repoId ${IN_LIST} AND verdict IS NOT NULL ORDER BY rowid LIMIT ?`
    return this.all(sql, position, JSON.stringify(repoIds), limit)
  }

  startedBetween(from: string, to: string): (IterationKey & Pick<IterationRow, 'startedAt' | 'verdict'>)[] {
    const sql =
      'SELECT repoId, iteration, startedAt, verdict FROM iterations WHERE startedAt >= ? AND startedAt < ? ORDER BY startedAt'
    return this.all(sql, from, to)
  }

  private all<Row>(sql: string, ...params: unknown[]): Row[] {
    return this.store.iterations.table.all<Row>(sql, ...params)
  }
}

/** SQLite would walk the primary key, and read every row's large page to test a filter that few rows pass. */
function indexFor({ runId, taskId, flagged, unreviewed, verdicts, agent, text }: HistoryFilters): string {
  if (runId !== undefined) return 'iterations_by_run'
  if (taskId !== undefined) return 'iterations_by_task'
  if (flagged) return 'iterations_flagged'
  return unreviewed && !verdicts?.length && !agent && !text ? 'iterations_unreviewed' : 'iterations_filtered'
}

function conditions({
  verdicts,
  taskId,
  agent,
  runId,
  flagged,
  unreviewed,
  text,
}: HistoryFilters): [string, unknown[]] {
  const parts: [string, ...unknown[]][] = []
  if (verdicts?.length) parts.push([`verdict ${IN_LIST}`, JSON.stringify(verdicts)])
  if (taskId !== undefined) parts.push(['taskId = ?', taskId])
  if (agent) parts.push(['agent = ?', agent])
  if (runId !== undefined) parts.push(['runId = ?', runId])
  if (flagged) parts.push([`flags != '[]'`])
  if (unreviewed) parts.push([UNREVIEWED])
  if (text?.trim()) parts.push([`(coalesce(taskId, '') || ' ' || title || ' ' || reason) GLOB ?`, anyCase(text.trim())])
  return [parts.map(([sql]) => `AND ${sql}`).join(' '), parts.flatMap(([, ...params]) => params)]
}

/** LIKE ignores case for ASCII letters only. */
function anyCase(text: string): string {
  const classes = [...text].map((character) => {
    const cases = new Set([character.toLowerCase(), character.toUpperCase()].filter((form) => [...form].length === 1))
    return cases.size > 1 || '*?['.includes(character) ? `[${[...cases].join('')}]` : character
  })
  return `*${classes.join('')}*`
}
