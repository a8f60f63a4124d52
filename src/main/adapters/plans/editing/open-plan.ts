import { isDeepStrictEqual } from 'node:util'
import { NightloopError } from '@shared/errors'
import type { Plan, Task, TaskFields } from '@shared/model/plan'
import { MAX_FILE_BYTES, tooLarge } from '../fault'
import { overlayFiles, type PlanFiles, type Texts } from '../files'
import { loadPlan, readerOf, readPlan } from '../read-plan'
import type { Field, TaskEditor } from './editor'

const FIELD_NAMES: Record<Field, string> = {
  title: 'title',
  description: 'description',
  criteria: 'criteria',
  steps: 'steps',
  priority: 'priority',
  dependsOn: 'dependencies',
}

/** The files to write, and the tasks that the plan then has. */
export interface Edited {
  texts: Texts
  tasks: Task[]
}

/** A plan as it is on disk now, open for changes. */
export class OpenPlan {
  readonly plan: Plan
  readonly editor: TaskEditor
  private readonly byId: Map<string, Task>
  /** So that a task without an id keeps the one it had, however much its title is changed. */
  private readonly newTitles = new Map<string, string>()

  constructor(
    private readonly files: PlanFiles,
    known: Plan,
  ) {
    this.plan = loadPlan(files, known, known.tasks)
    this.editor = readerOf(known).edit(files, known.file, this.plan.tasks)
    this.byId = new Map(this.plan.tasks.map((task) => [task.id, task]))
  }

  has(id: string): boolean {
    return this.byId.has(id)
  }

  task(id: string): Task {
    const task = this.byId.get(id)
    if (task) return task
    throw new NightloopError('conflict', `${id} is no longer in ${this.plan.file}, so nothing was changed.`)
  }

  /** Writes the fields that differ, unless one of them has changed since the user saw it. */
  update(id: string, fields: Partial<TaskFields>, seen: Partial<TaskFields> = {}): void {
    const task = this.task(id)
    const differs = (field: Field, from: Partial<TaskFields>): boolean =>
      from[field] !== undefined && !isDeepStrictEqual(from[field], task[field])
    const changed = (Object.keys(FIELD_NAMES) as Field[]).filter(
      (field) => differs(field, fields) && !isDeepStrictEqual(fields[field], seen[field]),
    )
    for (const field of changed) {
      const name = FIELD_NAMES[field]
      if (!this.plan.fields.includes(field)) {
        throw new NightloopError('usage', `${this.plan.file} has no place for a task's ${name}.`)
      }
      if (differs(field, seen)) {
        throw new NightloopError('conflict', `The ${name} of ${id} changed meanwhile, so nothing was saved.`)
      }
    }
    if (fields.title && changed.includes('title')) this.newTitles.set(id, fields.title)
    this.editor.update(id, Object.fromEntries(changed.map((field) => [field, fields[field]])))
  }

  setDone(id: string, done: boolean): void {
    if (this.task(id).done !== done) this.editor.setDone(id, done)
  }

  /** The files that really change, and the tasks that they hold. An edit that would break the plan is refused. */
  finish(): Edited {
    const changes = Object.entries(this.editor.texts()).filter(([file, text]) => text !== this.files.read(file))
    for (const [file, text] of changes) if (Buffer.byteLength(text ?? '') > MAX_FILE_BYTES) throw tooLarge(file)
    const texts = Object.fromEntries(changes)
    const expected = this.plan.tasks.map((task) => ({ ...task, title: this.newTitles.get(task.id) ?? task.title }))
    const result = readPlan(overlayFiles(this.files, texts), this.plan, expected)
    if ('plan' in result) return { texts, tasks: result.plan.tasks }
    throw new NightloopError(
      'usage',
      `That change would break the plan, so it was not saved. ${result.problem.message}`,
    )
  }
}
