import { NightloopError } from '@shared/errors'
import type { Plan, PlanEdit, Task } from '@shared/model/plan'
import { inWorkOrder, withDescendants } from '@shared/task-order'
import type { PlanFiles, Texts } from '../files'
import type { Draft, Field } from './editor'
import { addLinks } from './links'
import { OpenPlan } from './open-plan'
import { prioritiesAfterMove } from './priorities'
import { placeAmongSiblings } from './tree'

function checkedTitle(title: string): string {
  if (title.trim() === '') throw new NightloopError('usage', 'A task needs a title.')
  return title.trim()
}

/** After a bullet, a box would be a task of its own. */
const asNote = (text: string): string => (/^\\?\[.{0,2}\]/.test(text) ? text : `- ${text}`)

/** Text for which the plan has no field goes into one that it has, so that nothing written is dropped. */
function fitDraft(
  { title, description, criteria = [], steps = [], priority, dependsOn }: Draft,
  planFields: Field[],
): Draft {
  // A list of bare titles is JSON, which can take another key.
  const isBare = !planFields.some((field) => ['description', 'criteria', 'steps'].includes(field))
  const fields: Field[] = isBare ? [...planFields, 'description', 'criteria'] : planFields
  const listField = (['criteria', 'steps'] as const).find((field) => fields.includes(field))
  const homeless = [
    ...(description && !fields.includes('description') ? [description] : []),
    ...(fields.includes('steps') ? [] : steps),
    ...(fields.includes('criteria') ? [] : criteria),
  ]
  const all: Omit<Draft, 'title'> = { description, criteria, steps, priority, dependsOn }
  if (listField) all[listField] = [...(all[listField] ?? []), ...homeless]
  else all.description = [description ?? '', ...homeless.map(asNote)].join('\n').trim()
  const stored = Object.entries(all).filter(
    ([field, value]) => fields.includes(field as Field) && value !== undefined && String(value) !== '',
  )
  return { ...Object.fromEntries(stored), title: checkedTitle(title) }
}

/** None where dependencies only follow from how the plan is laid out or worded. */
const dependencyHolders = (open: OpenPlan): Task[] => (open.plan.fields.includes('dependsOn') ? open.plan.tasks : [])

/** The first part stays the task, with its id, history and nested tasks. Whatever waited for the task waits for every part. */
function split(open: OpenPlan, id: string, parts: Draft[]): void {
  const { dependsOn, done } = open.task(id)
  const { fields } = open.plan
  const [first, ...rest] = parts.map((part) => fitDraft({ dependsOn, ...part }, fields))
  const emptied = (['criteria', 'steps'] as const).filter((field) => parts[0]?.[field]?.length === 0)
  const changes = Object.entries({ ...Object.fromEntries(emptied.map((field) => [field, []])), ...first })
  const isKnown = ([field]: [string, unknown]): boolean => fields.includes(field as Field)
  open.update(id, Object.fromEntries(changes.filter(isKnown)))
  open.editor.update(id, Object.fromEntries(changes.filter((change) => !isKnown(change) && String(change[1]) !== '')))
  const added = open.editor.insert(
    rest.map((draft) => ({ ...draft, done })),
    { after: id },
  )
  for (const task of dependencyHolders(open).filter((other) => other.id !== id && other.dependsOn.includes(id))) {
    open.update(task.id, { dependsOn: [...task.dependsOn, ...added] })
  }
}

function move(open: OpenPlan, ids: Set<string>, before: string | null): void {
  if (before !== null && ids.has(before)) throw new NightloopError('usage', 'A task cannot be moved before itself.')
  const ordered = inWorkOrder(open.plan.tasks)
  const carried = withDescendants(ordered, ids)
  const roots = ordered.filter((task) => ids.has(task.id) && !carried.has(task.parent ?? ''))
  for (const parent of new Set(roots.map((task) => task.parent))) {
    const moved = roots.filter((task) => task.parent === parent)
    const place = placeAmongSiblings(ordered, moved, before)
    if (!place) continue
    const rest = ordered.filter((task) => !moved.includes(task))
    const anchor =
      'after' in place ? rest[rest.indexOf(open.task(place.after)) + 1] : rest.find(({ id }) => id === place.before)
    for (const [task, priority] of prioritiesAfterMove(ordered, moved, anchor)) {
      if (priority !== task.priority) open.update(task.id, { priority })
    }
    open.editor.move(
      moved.map((task) => task.id),
      place,
    )
  }
}

function remove(open: OpenPlan, chosen: Set<string>): void {
  const ids = withDescendants(open.plan.tasks, chosen)
  open.editor.remove([...ids])
  for (const task of dependencyHolders(open)) {
    const dependsOn = task.dependsOn.filter((id) => !ids.has(id))
    if (!ids.has(task.id) && dependsOn.length < task.dependsOn.length) open.update(task.id, { dependsOn })
  }
}

export function applyEdit(open: OpenPlan, edit: PlanEdit): void {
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
    case 'add-dependencies':
      return addLinks(open, edit.links)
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
  applyEdit(open, edit)
  return open.finish().texts
}
