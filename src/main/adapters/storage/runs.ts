import { z } from 'zod'
import { Run } from '@shared/model/run'
import { RepoSettings } from '@shared/model/settings'
import { Table } from './table'
import type { Transactions } from './transactions'

/** What a run needs to be taken up again after an answer or a crash. It holds no secret. */
const RunRequest = z.object({
  origin: z.enum(['app', 'detached', 'foreground']),
  overrides: RepoSettings.partial(),
  /** The calling command's PATH. */
  path: z.string().nullable(),
  /** Epoch milliseconds after which nothing starts. */
  deadline: z.number().nullable(),
})
export type RunRequest = z.infer<typeof RunRequest>

export interface RunRecord extends Run {
  request: RunRequest
  /** The loop's own counters, which the engine parses. */
  progress: unknown
  /** Those of `tokens` for which the agent gave no cost. */
  unpricedTokens: number
}

type Stored = Omit<RunRecord, 'tokens' | 'costUsd' | 'unpricedTokens'>

const SELECT_RUNS = `
  SELECT runs.*,
    (SELECT sum(tokens) FROM iterations WHERE runId = runs.id) AS tokens,
    (SELECT sum(costUsd) FROM iterations WHERE runId = runs.id) AS costUsd,
    (SELECT total(tokens) FROM iterations WHERE runId = runs.id AND costUsd IS NULL) AS unpricedTokens
  FROM runs`

export class RunStore {
  private readonly table: Table<Stored>

  constructor(transactions: Transactions) {
    const { baseline, ending } = Run.shape
    this.table = new Table(transactions, 'runs', { baseline, ending, request: RunRequest, progress: z.unknown() })
  }

  add(run: Pick<RunRecord, 'repoId' | 'startedAt' | 'maxIterations' | 'request'>): RunRecord {
    const blank = { endedAt: null, baseline: [], ending: null, progress: null }
    const id = this.table.insert({ ...run, ...blank })
    return { ...run, ...blank, id, tokens: null, costUsd: null, unpricedTokens: 0 }
  }

  update(id: number, values: Partial<Stored>): void {
    this.table.update({ id }, values)
  }

  get(id: number): RunRecord | null {
    return this.table.first<RunRecord>(`${SELECT_RUNS} WHERE id = ?`, id)
  }

  latest(repoId: string): RunRecord | null {
    return this.table.first<RunRecord>(`${SELECT_RUNS} WHERE repoId = ? ORDER BY id DESC LIMIT 1`, repoId)
  }

  startsOf(repoId: string): Date[] {
    const runs = this.table.all<{ startedAt: string }>('SELECT startedAt FROM runs WHERE repoId = ?', repoId)
    return runs.map(({ startedAt }) => new Date(startedAt))
  }

  lastEndedAt(): string | null {
    return this.table.first<{ at: string | null }>('SELECT max(endedAt) AS at FROM runs')?.at ?? null
  }
}
