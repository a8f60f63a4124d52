import type { IterationRow } from '@shared/model/iteration'

export type IterationKey = Pick<IterationRow, 'repoId' | 'iteration'>

export function keyOf({ repoId, iteration }: IterationKey): string {
  return `${repoId}/${iteration}`
}

/** Null while it runs. */
export function elapsedMs({ startedAt, endedAt }: Pick<IterationRow, 'startedAt' | 'endedAt'>): number | null {
  return endedAt === null ? null : Date.parse(endedAt) - Date.parse(startedAt)
}
