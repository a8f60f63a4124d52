import { isDeepStrictEqual } from 'node:util'
import { NightloopError } from '@shared/errors'
import { type Plan, type PlanEdit, type Task, type TaskFields } from '@shared/model/plan'
import { withDescendants } from '@shared/task-order'
import { NO_FILES, overlayFiles, type PlanFiles, recordFiles } from '../files'
import { applyEdit } from './edit-plan'
import { type Edited, OpenPlan } from './open-plan'

/** An edit that was made, with all that it takes to undo it. */
export interface MadeEdit extends Edited {
  edit: PlanEdit
  file: string
  /** Every file of the plan, and its tasks, as they were. */
  before: Edited
}

export function makeEdit(base: PlanFiles, plan: Plan, edit: PlanEdit): MadeEdit {
  const { files, texts } = recordFiles(base)
  const open = new OpenPlan(files, plan)
  applyEdit(open, edit)
  return { ...open.finish(), edit, file: plan.file, before: { texts, tasks: open.plan.tasks } }
}

/** Takes back task by task what the edit did, in a plan that has been written to since. */
function reverse(open: OpenPlan, { edit, before, tasks }: MadeEdit): void {
  const earlier = new Map(before.tasks.map((task) => [task.id, task]))
  const fieldsOf = (task: Task): Partial<TaskFields> =>
    Object.fromEntries(open.plan.fields.map((field) => [field, task[field]]))
  const survivors = tasks.filter((task) => open.has(task.id))

  const added = survivors.filter((task) => !earlier.has(task.id))
  for (const task of added) {
    const now = open.task(task.id)
    if (now.done || !isDeepStrictEqual(fieldsOf(now), fieldsOf(task))) {
      throw new NightloopError('conflict', `“${now.title}” has been worked on since. Delete it if it should go.`)
    }
  }
  open.editor.remove(added.map((task) => task.id))

  for (const task of survivors) {
    const old = earlier.get(task.id)
    if (!old) continue
    open.update(task.id, fieldsOf(old), fieldsOf(task))
    if (old.done !== task.done) open.setDone(task.id, old.done)
  }

  if (edit.type !== 'move' && edit.type !== 'delete') return
  const touched = edit.type === 'delete' ? [...withDescendants(before.tasks, edit.ids)] : edit.ids
  const taken = edit.type === 'delete' && touched.find((id) => open.has(id))
  if (taken) throw new NightloopError('conflict', `${taken} is in the plan again, so it cannot be brought back.`)
  const ids = touched.filter((id) => edit.type === 'delete' || open.has(id))
  open.editor.putBack(new Set(ids), { files: overlayFiles(NO_FILES, before.texts), tasks: before.tasks })
}

/** Undoes an edit. What others have written since stays; where that is impossible it is a conflict. */
export function undoEdit(files: PlanFiles, plan: Plan, made: MadeEdit): Edited {
  if (made.file !== plan.file) {
    throw new NightloopError('conflict', `That edit was to ${made.file}. Choose that plan again to undo it.`)
  }
  const changed = Object.keys(made.texts)
  if (changed.every((file) => files.read(file) === made.texts[file])) {
    const texts = Object.fromEntries(changed.reverse().map((file) => [file, made.before.texts[file] ?? null]))
    return { texts, tasks: made.before.tasks }
  }
  const open = new OpenPlan(files, plan)
  reverse(open, made)
  return open.finish()
}
