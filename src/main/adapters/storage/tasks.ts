import { z } from 'zod'
import { TaskRecord } from '@shared/model/status'
import { Table } from './table'
import type { Transactions } from './transactions'

const StoredTask = TaskRecord.extend({
  /** What the task asked for when it was verified. */
  verifiedFor: z.string().optional(),
  /** The worktrees in which it was finished, until that work is merged. */
  unmergedIn: z.array(z.string()).optional(),
  /** Its work has once failed to land. Only that first failure costs no attempt. */
  failedToLand: z.boolean().optional(),
  /** Where the last attempt's work went, if it was taken off the branch. */
  asideRef: z.string().optional(),
})
export type StoredTask = z.infer<typeof StoredTask>

interface Stored {
  repoId: string
  /** The plan's key: its file, and the branch that it names. */
  planFile: string
  taskId: string
  record: StoredTask
}

export class TaskStore {
  private readonly table: Table<Stored>

  constructor(transactions: Transactions) {
    this.table = new Table(transactions, 'tasks', { record: StoredTask })
  }

  all(repoId: string, planFile: string): Map<string, StoredTask> {
    const rows = this.table.all('SELECT * FROM tasks WHERE repoId = ? AND planFile = ?', repoId, planFile)
    return new Map(rows.map((row) => [row.taskId, row.record]))
  }

  ofProject(repoId: string): Stored[] {
    return this.table.all('SELECT * FROM tasks WHERE repoId = ?', repoId)
  }

  save(task: Stored): void {
    this.table.insert(task, 'REPLACE')
  }

  delete(repoId: string, planFile: string, taskId: string): void {
    this.table.run('DELETE FROM tasks WHERE repoId = ? AND planFile = ? AND taskId = ?', repoId, planFile, taskId)
  }
}
