import { isDeepStrictEqual } from 'node:util'
import { NightloopError } from '@shared/errors'
import type { Plan, PlanEdit, Task, TaskFields } from '@shared/model/plan'
import { inWorkOrder } from '@shared/task-order'
import type { Draft, TaskEditor } from './editor'
import { MAX_FILE_BYTES, tooLarge } from './fault'
import { overlayFiles, type PlanFiles, type Texts } from './files'
import { prioritiesAfterMove } from './priorities'
import { loadPlan, readerOf, readPlan } from './read-plan'

type Field = keyof TaskFields

const FIELD_NAMES: Record<Field, string> = {
  title: 'title',
  description: 'description',
  criteria: 'criteria',
  steps: 'steps',
  priority: 'priority',
  dependsOn: 'dependencies',
}

/** A plan as it is on disk now, open for changes. */
export class OpenPlan {
  readonly plan: Plan
  readonly editor: TaskEditor
  private readonly byId: Map<string, Task>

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
    this.editor.update(id, Object.fromEntries(changed.map((field) => [field, fields[field]])))
  }

  setDone(id: string, done: boolean): void {
    if (this.task(id).done !== done) this.editor.setDone(id, done)
  }

  /** The files that really change. An edit that would leave the plan unreadable is refused. */
  finish(): Texts {
    const changes = Object.entries(this.editor.texts()).filter(([file, text]) => text !== this.files.read(file))
    for (const [file, text] of changes) if (Buffer.byteLength(text ?? '') > MAX_FILE_BYTES) throw tooLarge(file)
    const texts = Object.fromEntries(changes)
    const result = readPlan(overlayFiles(this.files, texts), this.plan)
    if ('plan' in result) return texts
    throw new NightloopError(
      'usage',
      `That change would break the plan, so it was not saved. ${result.problem.message}`,
    )
  }
}

function checkedTitle(title: string): string {
  if (title.trim() === '') throw new NightloopError('usage', 'A task needs a title.')
  return title.trim()
}

/** Text for which the plan has no field goes into one that it has, so that nothing written is dropped. */
function fitDraft(
  { title, description, criteria = [], steps = [], priority, dependsOn }: Draft,
  fields: Field[],
): Draft {
  const listField = (['criteria', 'steps'] as const).find((field) => fields.includes(field))
  const homeless = [
    ...(description && !fields.includes('description') ? [description] : []),
    ...(fields.includes('steps') ? [] : steps),
    ...(fields.includes('criteria') ? [] : criteria),
  ]
  const all: Omit<Draft, 'title'> = { description, criteria, steps, priority, dependsOn }
  if (listField) all[listField] = [...(all[listField] ?? []), ...homeless]
  else all.description = [description ?? '', ...homeless.map((text) => `- ${text}`)].join('\n').trim()
  const stored = Object.entries(all).filter(
    ([field, value]) => fields.includes(field as Field) && value !== undefined && String(value) !== '',
  )
  return { ...Object.fromEntries(stored), title: checkedTitle(title) }
}

/** The first part stays the task, with its id and history. Whatever waited for the task waits for every part. */
function split(open: OpenPlan, id: string, parts: Draft[]): void {
  const { dependsOn } = open.task(id)
  const [first, ...rest] = parts.map((part) => fitDraft({ dependsOn, ...part }, open.plan.fields))
  const emptied = (['criteria', 'steps'] as const).filter((field) => parts[0]?.[field]?.length === 0)
  open.update(id, { ...Object.fromEntries(emptied.map((field) => [field, []])), ...first })
  const added = open.editor.insert(rest, { after: id })
  for (const task of open.plan.tasks.filter((other) => other.id !== id && other.dependsOn.includes(id))) {
    open.update(task.id, { dependsOn: [...task.dependsOn, ...added] })
  }
}

function move(open: OpenPlan, ids: Set<string>, before: string | null): void {
  if (before !== null && ids.has(before)) throw new NightloopError('usage', 'A task cannot be moved before itself.')
  const ordered = inWorkOrder(open.plan.tasks)
  const moved = ordered.filter((task) => ids.has(task.id))
  for (const [task, priority] of prioritiesAfterMove(ordered, moved, before === null ? undefined : open.task(before))) {
    if (priority !== task.priority) open.update(task.id, { priority })
  }
  open.editor.move(
    moved.map((task) => task.id),
    before,
  )
}

function remove(open: OpenPlan, ids: Set<string>): void {
  open.editor.remove([...ids])
  for (const task of open.plan.tasks) {
    const dependsOn = task.dependsOn.filter((id) => !ids.has(id))
    if (!ids.has(task.id) && dependsOn.length < task.dependsOn.length) open.update(task.id, { dependsOn })
  }
}

function apply(open: OpenPlan, edit: PlanEdit): void {
  const existing = (ids: string[]): Set<string> => new Set(ids.map((id) => open.task(id).id))
  if ('before' in edit && edit.before !== null) open.task(edit.before)
  switch (edit.type) {
    case 'add': {
      const drafts = edit.tasks.map((draft) => fitDraft(draft, open.plan.fields))
      open.editor.insert(drafts, { before: edit.before })
      return
    }
    case 'update':
      if (edit.fields.title !== undefined) checkedTitle(edit.fields.title)
      return open.update(edit.id, edit.fields, edit.seen)
    case 'set-done':
      return existing(edit.ids).forEach((id) => open.setDone(id, edit.done))
    case 'move':
      return move(open, existing(edit.ids), edit.before)
    case 'duplicate':
      return open.editor.duplicate(edit.id, `${open.task(edit.id).title} (copy)`)
    case 'split':
      return split(open, edit.id, edit.parts)
    case 'delete':
      return remove(open, existing(edit.ids))
    case 'reset':
      return open.plan.tasks.forEach((task) => open.setDone(task.id, false))
  }
}

/** The new texts for an edit, applied to the plan as `files` has it now. Only the edited bytes change. */
export function editPlan(files: PlanFiles, plan: Plan, edit: PlanEdit): Texts {
  const open = new OpenPlan(files, plan)
  apply(open, edit)
  return open.finish()
}
