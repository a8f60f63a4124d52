import { UNKNOWN_USAGE } from '@shared/model/agent'
import type { Plan, Task } from '@shared/model/plan'
import type { TaskRecord } from '@shared/model/status'
import type { StoredTask, TaskStore } from '@main/adapters/storage/tasks'

/** The record of work that has no task: a prompt, steering, a repair. */
const NO_TASK = ''

export const BLANK_RECORD: StoredTask = {
  attempts: 0,
  held: false,
  parked: null,
  allowTestChanges: false,
  model: null,
  notes: [],
  feedback: null,
  last: null,
  verified: false,
  usage: UNKNOWN_USAGE,
}

/** What the task asks for. A verification holds only while this stays the same. */
export function demandOf({ title, criteria }: Task): string {
  return JSON.stringify([title, criteria])
}

/** The tasks that are not to be picked. */
export function skippedAmong(records: Map<string, StoredTask>): Set<string> {
  return new Set([...records].flatMap(([id, { held, parked }]) => (held || parked !== null ? id : [])))
}

/** What Nightloop knows of one repository's tasks. Ids belong to a plan, so each plan file has its own records. */
export class TaskRecords {
  private readonly byPlan = new Map<string, Map<string, StoredTask>>()

  constructor(
    private readonly repoId: string,
    private readonly store: TaskStore,
    private readonly onChange: () => void,
  ) {}

  get(planFile: string, taskId: string | null): TaskRecord {
    return this.stored(planFile).get(taskId ?? NO_TASK) ?? BLANK_RECORD
  }

  update(planFile: string, taskId: string | null, change: Partial<StoredTask>): void {
    const record = { ...this.get(planFile, taskId), ...change }
    this.store.save({ repoId: this.repoId, planFile, taskId: taskId ?? NO_TASK, record })
    this.stored(planFile).set(taskId ?? NO_TASK, record)
    this.onChange()
  }

  /** Adds something for every later attempt at the task to be told. */
  addNote(planFile: string, taskId: string | null, note: { question: string | null; text: string }): void {
    const notes = [...this.get(planFile, taskId).notes, { ...note, at: new Date().toISOString() }]
    this.update(planFile, taskId, { notes })
  }

  /** The records of the plan's tasks. `verified` is true only for a task that is done and still asks the same. */
  of(plan: Plan): Map<string, TaskRecord> {
    const stored = this.stored(plan.file)
    return new Map(
      plan.tasks.flatMap((task): [string, TaskRecord][] => {
        if (!stored.has(task.id)) return []
        const { verifiedFor, ...record } = stored.get(task.id) ?? BLANK_RECORD
        return [[task.id, { ...record, verified: record.verified && task.done && verifiedFor === demandOf(task) }]]
      }),
    )
  }

  skipped(plan: Plan): Set<string> {
    return skippedAmong(this.stored(plan.file))
  }

  /** A task that is open again must earn its verification again. */
  dropReopened(plan: Plan): void {
    for (const { id, done } of plan.tasks) {
      if (!done && this.get(plan.file, id).verified) this.update(plan.file, id, { verified: false })
    }
  }

  /** For a plan file that now holds another plan, whose ids mean other tasks. */
  clear(planFile: string): void {
    this.store.clear(this.repoId, planFile)
    this.byPlan.delete(planFile)
    this.onChange()
  }

  private stored(planFile: string): Map<string, StoredTask> {
    const records = this.byPlan.get(planFile) ?? this.store.all(this.repoId, planFile)
    this.byPlan.set(planFile, records)
    return records
  }
}
