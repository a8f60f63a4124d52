import type { Usage } from '@shared/model/agent'
import { IterationEvidence, IterationRow, type Iteration } from '@shared/model/iteration'
import { Table } from './table'
import type { Transactions } from './transactions'

type Stored = IterationRow & { evidence: IterationEvidence }

export interface RepoTotals extends Usage {
  repoId: string
  workedMs: number | null
  tasksFinished: number
}

export const ROW_COLUMNS = Object.keys(IterationRow.shape).join(', ')

export class IterationStore {
  readonly table: Table<Stored>

  constructor(transactions: Transactions) {
    const { credited, commits, flags, violations, tests, review } = IterationRow.shape
    this.table = new Table(transactions, 'iterations', {
      credited,
      commits,
      flags,
      violations,
      tests,
      review,
      evidence: IterationEvidence,
    })
  }

  /** A repository and its worktrees share one sequence. */
  nextNumber(familyId: string): number {
    const sql = `
      SELECT max((SELECT max(iteration) FROM iterations WHERE repoId = repos.id)) AS last
      FROM repos WHERE id = ? OR parentId = ?`
    return (this.table.first<{ last: number | null }>(sql, familyId, familyId)?.last ?? 0) + 1
  }

  add(row: IterationRow, evidence: IterationEvidence): void {
    this.table.insert({ ...row, evidence })
  }

  update(repoId: string, iteration: number, values: Partial<Stored>): void {
    this.table.update({ repoId, iteration }, values)
  }

  delete(repoId: string, iteration: number): void {
    this.table.run('DELETE FROM iterations WHERE repoId = ? AND iteration = ?', repoId, iteration)
  }

  get(repoId: string, iteration: number): Iteration | null {
    const stored = this.table.first('SELECT * FROM iterations WHERE repoId = ? AND iteration = ?', repoId, iteration)
    if (!stored) return null
    const { evidence, ...row } = stored
    return { ...row, ...evidence }
  }

  /** The earliest of one checkout. */
  first(repoId: string): Iteration | null {
    const sql = 'SELECT min(iteration) AS number FROM iterations WHERE repoId = ?'
    return this.get(repoId, this.table.first<{ number: number | null }>(sql, repoId)?.number ?? 0)
  }

  since(startedAt: string): IterationRow[] {
    return this.table.all(`SELECT ${ROW_COLUMNS} FROM iterations WHERE startedAt >= ? ORDER BY startedAt`, startedAt)
  }

  /** Oldest first. */
  ofRun(run: { id: number; startedAt: string }): IterationRow[] {
    return this.since(run.startedAt).filter(({ runId }) => runId === run.id)
  }

  totalsSince(startedAt: string): RepoTotals[] {
    const sql = `
      SELECT repoId, sum(tokens) AS tokens, sum(costUsd) AS costUsd,
        sum(unixepoch(endedAt, 'subsec') - unixepoch(startedAt, 'subsec')) * 1000 AS workedMs,
        sum(json_array_length(credited)) AS tasksFinished
      FROM iterations INDEXED BY iterations_by_time WHERE startedAt >= ? GROUP BY repoId`
    return this.table.all<RepoTotals>(sql, startedAt)
  }

  /** A removed worktree's history stays with its repository, and so still waits for review. */
  countUnreviewed(): number {
    const sql = `
      SELECT count(*) AS count FROM iterations JOIN repos ON repos.id = repoId
      WHERE review IS NULL AND verdict IS NOT NULL
        AND (NOT removed OR parentId IN (SELECT id FROM repos WHERE NOT removed))`
    return this.table.first<{ count: number }>(sql)?.count ?? 0
  }
}
