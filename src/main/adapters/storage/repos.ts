import { z } from 'zod'
import { RepoSettings } from '@shared/model/settings'
import { Table } from './table'
import type { Transactions } from './transactions'

export const StoredLocation = z.object({
  topDir: z.string(),
  gitDir: z.string(),
  commonGitDir: z.string(),
  prefix: z.string(),
})

export interface RepoRecord {
  id: string
  /** The project folder as the user gave it; symlinks are not resolved. */
  path: string
  parentId: string | null
  location: z.infer<typeof StoredLocation>
  /** Only what the user has set. */
  settings: Partial<RepoSettings>
  demo: boolean
  /** A removed repository keeps its history, in case it is added again. */
  removed: boolean
}

export class RepoStore {
  private readonly table: Table<RepoRecord>

  constructor(transactions: Transactions) {
    this.table = new Table<RepoRecord>(transactions, 'repos', {
      location: StoredLocation,
      settings: RepoSettings.partial(),
      demo: 'boolean',
      removed: 'boolean',
    })
  }

  /** In the order they were added, removed ones included. */
  all(): RepoRecord[] {
    return this.table.all('SELECT * FROM repos ORDER BY rowid')
  }

  add(record: RepoRecord): void {
    this.table.insert(record)
  }

  update(id: string, values: Partial<RepoRecord>): void {
    this.table.update({ id }, values)
  }

  /** Deletes it with its runs, iterations, task records and inbox items. */
  erase(id: string): void {
    const family = 'SELECT ? UNION SELECT id FROM repos WHERE parentId = ?'
    this.table.run(`DELETE FROM documents WHERE substr(key, instr(key, ':') + 1) IN (${family})`, id, id)
    this.table.run('DELETE FROM repos WHERE id = ? OR parentId = ?', id, id)
  }
}
