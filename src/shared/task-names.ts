import type { IterationRow } from './model/iteration'

/** For a task that has none in its plan. */
export const MADE_ID = /^t-[0-9a-f]{6}(-\d+)?$/

/** An id that Nightloop made up means nothing to the user. */
export function shownId(id: string | null): string | null {
  return id === null || MADE_ID.test(id) ? null : id
}

/** The id comes first, unless the title holds it already. */
export function taskName({ taskId, title }: Pick<IterationRow, 'taskId' | 'title'>): string {
  const id = shownId(taskId)
  return id && !title.includes(id) ? `${id} ${title}` : title
}

/** A question, a warning or a commit's subject, with the task that it is about. */
export function aboutTask(taskId: string | null, text: string): string {
  const id = shownId(taskId)
  return id === null ? text : `${id}: ${text}`
}
