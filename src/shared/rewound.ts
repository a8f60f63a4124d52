import type { IterationRow } from './model/iteration'

/** Whether a rewind took the iteration off the branch. A rollback keeps the work under a ref of another name. */
export function wasRewound({ asideRef }: Pick<IterationRow, 'asideRef'>): boolean {
  return asideRef?.endsWith('-rewind') ?? false
}
