import type { CallInput } from '@shared/contract'
import type { PlanEdit } from '@shared/model/plan'
import { routes } from '@shared/routes'
import { client, latestOf } from '../../client'
import { setUnsaved } from '../../client/unsaved'
import { navigate, withQuery } from '../../router'
import { toast, toastError } from '../../ui'
import { boardState, changeBoard } from './board-store'
import { taskDraftKey } from './task-draft'

export const taskRoute = (repoId: string, task: string | null): string => withQuery(routes.repo(repoId), { task })

export function openTask(repoId: string, id: string | null): void {
  navigate(taskRoute(repoId, id), { replace: id === null })
}

/** Undoes the given edit, or else the latest. One that cannot be undone is dropped, to make way for those before it. */
export async function undo(repoId: string, editId?: string): Promise<void> {
  const { edits } = boardState(repoId)
  const undone = edits.findLast((edit) => editId === undefined || edit.editId === editId)
  if (!undone) return
  changeBoard(repoId, { edits: edits.filter((edit) => edit !== undone) })
  await client.call('plan.undo', { repoId, editId: undone.editId })
  toast(`Undone: ${undone.summary}`)
}

/** Saves an edit. One whose effect is plain to see, and harmless, is `quiet`. */
export async function saveEdit(repoId: string, edit: PlanEdit, summary: string, { quiet = false } = {}): Promise<void> {
  const { editId, added } = await client.call('plan.edit', { repoId, edit })
  // A new task may have been given the id of a deleted one.
  const planFile = latestOf('board', { repoId })?.plan?.file ?? ''
  for (const id of added) setUnsaved(taskDraftKey(repoId, planFile, id), undefined)
  if (editId === null) return
  changeBoard(repoId, { edits: [...boardState(repoId).edits, { editId, summary }] })
  if (!quiet) toast(summary, { undo: () => undo(repoId, editId) })
}

export function moveTasks(repoId: string, ids: string[], before: string | null): void {
  if (before !== null && ids.includes(before)) return
  saveEdit(repoId, { type: 'move', ids, before }, 'Reordered tasks', { quiet: true }).catch(toastError)
}

export function setForTasks(input: CallInput<'tasks.set'>): void {
  client.call('tasks.set', input).catch(toastError)
}
