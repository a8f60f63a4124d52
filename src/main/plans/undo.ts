import { isDeepStrictEqual } from 'node:util'
import { NightloopError } from '@shared/errors'
import { type Plan, type PlanEdit, type Task, TaskFields } from '@shared/model/plan'
import { applyEdit } from './edit-plan'
import { NO_FILES, overlayFiles, type PlanFiles, recordFiles, type Texts } from './files'
import { OpenPlan } from './open-plan'

/** An edit that was made, with all that it takes to undo it. */
export interface MadeEdit {
  edit: PlanEdit
  /** Every file of the plan as it was, and those that the edit changed as they became. */
  before: Texts
  after: Texts
  tasksBefore: Task[]
  tasksAfter: Task[]
}

export function makeEdit(base: PlanFiles, plan: Plan, edit: PlanEdit): MadeEdit {
  const { files, texts: before } = recordFiles(base)
  const open = new OpenPlan(files, plan)
  applyEdit(open, edit)
  const { texts: after, tasks: tasksAfter } = open.finish()
  return { edit, before, after, tasksBefore: open.plan.tasks, tasksAfter }
}

/** Takes back task by task what the edit did, in a plan that has been written to since. */
function reverse(open: OpenPlan, { edit, before, tasksBefore, tasksAfter }: MadeEdit): void {
  const earlier = new Map(tasksBefore.map((task) => [task.id, task]))
  const fieldsOf = (task: Task): TaskFields => TaskFields.parse(task)
  const survivors = tasksAfter.filter((task) => open.has(task.id))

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
  const taken = edit.type === 'delete' && edit.ids.find((id) => open.has(id))
  if (taken) throw new NightloopError('conflict', `${taken} is in the plan again, so it cannot be brought back.`)
  const ids = edit.ids.filter((id) => edit.type === 'delete' || open.has(id))
  open.editor.putBack(new Set(ids), { files: overlayFiles(NO_FILES, before), tasks: tasksBefore })
}

/** The texts that undo an edit. What others have written since stays; where that is impossible it is a conflict. */
export function undoEdit(files: PlanFiles, plan: Plan, made: MadeEdit): Texts {
  const changed = Object.keys(made.after)
  if (changed.every((file) => files.read(file) === made.after[file])) {
    return Object.fromEntries(changed.reverse().map((file) => [file, made.before[file] ?? null]))
  }
  const open = new OpenPlan(files, plan)
  reverse(open, made)
  return open.finish().texts
}
