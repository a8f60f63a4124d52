import type { IterationRow } from '@shared/model/iteration'

type Named = Pick<IterationRow, 'taskId' | 'title'>
export type IterationKey = Pick<IterationRow, 'repoId' | 'iteration'>

/** A checklist's tasks have no ids but their titles, which would read twice. */
export function taskName({ taskId, title }: Named): string {
  return taskId && !title.includes(taskId) ? `${taskId} ${title}` : title
}

export function keyOf({ repoId, iteration }: IterationKey): string {
  return `${repoId}/${iteration}`
}

/** Null while it runs. */
export function elapsedMs({ startedAt, endedAt }: Pick<IterationRow, 'startedAt' | 'endedAt'>): number | null {
  return endedAt === null ? null : Date.parse(endedAt) - Date.parse(startedAt)
}
