import type { TaskRecord } from '@shared/model/status'
import type { Database } from './sqlite'
import { Table } from './table'

export interface StoredTask extends TaskRecord {
  /** What the task asked for when it was verified. */
  verifiedFor?: string
}

interface Stored {
  repoId: string
  planFile: string
  taskId: string
  record: StoredTask
}

export class TaskStore {
  private readonly table: Table<Stored>

  constructor(db: Database) {
    this.table = new Table(db, 'tasks', { record: 'json' })
  }

  all(repoId: string, planFile: string): Map<string, StoredTask> {
    const rows = this.table.all('SELECT * FROM tasks WHERE repoId = ? AND planFile = ?', repoId, planFile)
    return new Map(rows.map((row) => [row.taskId, row.record]))
  }

  save(task: Stored): void {
    this.table.insert(task, 'REPLACE')
  }

  clear(repoId: string, planFile: string): void {
    this.table.run('DELETE FROM tasks WHERE repoId = ? AND planFile = ?', repoId, planFile)
  }
}
