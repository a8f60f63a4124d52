import type { TaskFields } from '@shared/model/plan'

export type Field = keyof TaskFields

export const FIELD_LABELS: Record<Field, string> = {
  title: 'Title',
  description: 'Description',
  criteria: 'Criteria',
  steps: 'Steps',
  priority: 'Priority',
  dependsOn: 'Dependencies',
}

export const BLANK_TASK: TaskFields = {
  title: '',
  description: '',
  criteria: [],
  steps: [],
  priority: null,
  dependsOn: [],
}

/** Only the fields that the user touched, so that the others follow the file. `seen` is what each was at first touch. */
export interface TaskDraft {
  fields: Partial<TaskFields>
  seen: Partial<TaskFields>
  /** The title of the task that it was typed for. Ids are used again after a task is deleted, so one is not proof. */
  typedFor?: string
}

export const taskDraftKey = (repoId: string, planFile: string, id: string | null): string =>
  `${id === null ? 'new-task' : `task ${id}`} ${repoId} ${planFile}`

export const NO_CHANGES: TaskDraft = { fields: {}, seen: {} }

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)
export const touchedIn = (draft: TaskDraft): Field[] => Object.keys(draft.fields) as Field[]

export function withoutField(draft: TaskDraft, field: Field): TaskDraft {
  const drop = (values: Partial<TaskFields>): Partial<TaskFields> =>
    Object.fromEntries(Object.entries(values).filter(([key]) => key !== field))
  return { fields: drop(draft.fields), seen: drop(draft.seen) }
}

export function withField<F extends Field>(
  draft: TaskDraft,
  saved: TaskFields,
  field: F,
  value: TaskFields[F],
): TaskDraft {
  if (same(value, saved[field])) return withoutField(draft, field)
  return { fields: { ...draft.fields, [field]: value }, seen: { [field]: saved[field], ...draft.seen } }
}

/** The fields that both the user and the file have changed, in different ways. */
export function conflictsIn(draft: TaskDraft, saved: TaskFields): Field[] {
  return touchedIn(draft).filter(
    (field) => !same(draft.seen[field], saved[field]) && !same(draft.fields[field], saved[field]),
  )
}

/** Without the blank rows that editing a list leaves behind. */
export function tidied<Fields extends Partial<TaskFields>>(fields: Fields): Fields {
  const filled = (items?: string[]): string[] | undefined => items?.filter((item) => item.trim() !== '')
  return { ...fields, criteria: filled(fields.criteria), steps: filled(fields.steps) }
}
