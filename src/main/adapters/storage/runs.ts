import type { Run } from '@shared/model/run'
import type { RepoSettings } from '@shared/model/settings'
import type { Database } from './sqlite'
import { Table } from './table'

/** What a run needs to be taken up again after an answer or a crash. It holds no secret. */
export interface RunRequest {
  origin: 'app' | 'detached' | 'foreground'
  overrides: Partial<RepoSettings>
  /** The calling command's PATH. */
  path: string | null
  /** Epoch milliseconds after which nothing starts. */
  deadline: number | null
}

export interface RunRecord extends Run {
  request: RunRequest
  /** The loop's own counters. */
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

  constructor(db: Database) {
    this.table = new Table(db, 'runs', { baseline: 'json', ending: 'json', request: 'json', progress: 'json' })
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
