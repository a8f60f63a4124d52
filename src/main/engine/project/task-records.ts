import { UNKNOWN_USAGE } from '@shared/model/agent'
import type { Plan, Task } from '@shared/model/plan'
import { TaskRecord } from '@shared/model/status'
import type { Store } from '@main/adapters/storage/store'
import type { StoredTask } from '@main/adapters/storage/tasks'
import type { Cached } from '@main/adapters/storage/transactions'
import type { Checkout } from '../checkout/checkout'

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

/** Ids belong to a plan. A file that names a new branch holds a new plan, whose ids may mean other tasks. */
export type PlanRef = Pick<Plan, 'file' | 'branch'>

export function planKey({ file, branch }: PlanRef): string {
  return branch === null ? file : `${file}\n${branch}`
}

export function planRefOf(key: string): PlanRef {
  const [file = '', branch = null] = key.split('\n')
  return { file, branch }
}

/** What the task asks for. A verification holds only while this stays the same. */
function demandOf({ title, criteria }: Task): string {
  return JSON.stringify([title, criteria])
}

/** The tasks that are not to be picked. */
export function skippedAmong(records: ReadonlyMap<string, StoredTask>): Set<string> {
  return new Set([...records].flatMap(([id, { held, parked }]) => (held || parked !== null ? id : [])))
}

/** What Nightloop knows of a project's tasks, whichever checkout works on them. */
export class TaskRecords {
  private readonly byPlan: Cached<Map<string, Map<string, StoredTask>>>

  constructor(
    private readonly projectId: string,
    private readonly store: Store,
  ) {
    this.byPlan = store.transactions.cached(() => new Map<string, Map<string, StoredTask>>())
  }

  get(plan: PlanRef, taskId: string | null): StoredTask {
    return this.all(plan).get(taskId ?? NO_TASK) ?? BLANK_RECORD
  }

  all(plan: PlanRef): ReadonlyMap<string, StoredTask> {
    return this.stored(planKey(plan))
  }

  update(plan: PlanRef, taskId: string | null, change: Partial<StoredTask>): void {
    const key = planKey(plan)
    const record = { ...this.get(plan, taskId), ...change }
    this.store.transaction(() => {
      this.store.tasks.save({ repoId: this.projectId, planFile: key, taskId: taskId ?? NO_TASK, record })
      this.stored(key).set(taskId ?? NO_TASK, record)
    })
  }

  /** For a new task that has the id of a deleted one. */
  forget(plan: PlanRef, taskId: string): void {
    this.store.transaction(() => {
      if (this.stored(planKey(plan)).delete(taskId)) this.store.tasks.delete(this.projectId, planKey(plan), taskId)
    })
  }

  /** Adds something for every later attempt at the task to be told. */
  addNote(plan: PlanRef, taskId: string | null, note: { question: string | null; text: string }): void {
    this.update(plan, taskId, { notes: [...this.get(plan, taskId).notes, { ...note, at: new Date().toISOString() }] })
  }

  /** Records that an iteration in this checkout finished the task. */
  credit(plan: PlanRef, task: Task, checkout: Checkout, last: TaskRecord['last']): void {
    const unmergedIn = checkout.parent
      ? [...new Set([...(this.get(plan, task.id).unmergedIn ?? []), checkout.id])]
      : undefined
    const verified = last?.verdict === 'verified'
    const fresh = { attempts: 0, parked: null, feedback: null, asideRef: undefined, failedToLand: undefined }
    this.update(plan, task.id, { ...fresh, last, verified, verifiedFor: demandOf(task), unmergedIn })
  }

  /** As one checkout sees them: a task is verified only where it is done, asks the same, and its work is on the branch. */
  of(plan: Plan, checkout: Checkout): Map<string, TaskRecord> {
    const stored = this.all(plan)
    const records = new Map<string, TaskRecord>()
    for (const task of plan.tasks) {
      const record = stored.get(task.id)
      if (!record) continue
      const here = record.unmergedIn?.includes(checkout.id) ?? true
      const verified = record.verified && here && task.done && record.verifiedFor === demandOf(task)
      records.set(task.id, { ...TaskRecord.parse(record), verified })
    }
    return records
  }

  skipped(plan: PlanRef): Set<string> {
    return skippedAmong(this.all(plan))
  }

  /** A task that is open again where it was finished must earn its verification again. */
  dropReopened(plan: Plan, checkout: Checkout): void {
    for (const { id, done } of plan.tasks) {
      const { verified, unmergedIn } = this.get(plan, id)
      if (done || !(unmergedIn ? unmergedIn.includes(checkout.id) : verified && !checkout.parent)) continue
      const others = unmergedIn?.filter((other) => other !== checkout.id) ?? []
      this.update(plan, id, others.length > 0 ? { unmergedIn: others } : { verified: false, unmergedIn: undefined })
    }
  }

  private stored(key: string): Map<string, StoredTask> {
    const byPlan = this.byPlan.get()
    const records = byPlan.get(key) ?? this.store.tasks.all(this.projectId, key)
    byPlan.set(key, records)
    return records
  }
}
