import type { RepoSettings } from '@shared/model/settings'
import type { Database } from './sqlite'
import { Table } from './table'

export interface RepoRecord {
  id: string
  /** The project folder as the user gave it; symlinks are not resolved. */
  path: string
  parentId: string | null
  location: { topDir: string; gitDir: string; commonGitDir: string; prefix: string }
  /** Only what the user has set. */
  settings: Partial<RepoSettings>
  demo: boolean
  /** A removed repository keeps its history, in case it is added again. */
  removed: boolean
}

export class RepoStore {
  private readonly table: Table<RepoRecord>

  constructor(db: Database) {
    this.table = new Table(db, 'repos', { location: 'json', settings: 'json', demo: 'boolean', removed: 'boolean' })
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
    const family = 'SELECT id FROM repos WHERE id = ? OR parentId = ?'
    this.table.run(`DELETE FROM documents WHERE substr(key, instr(key, ':') + 1) IN (${family})`, id, id)
    this.table.run('DELETE FROM repos WHERE id = ? OR parentId = ?', id, id)
  }
}
