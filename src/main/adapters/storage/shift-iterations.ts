import type { IterationKey } from './history-queries'
import type { Store } from './store'

/** Adds `offset` to the numbers of these repositories' iterations. Returns their old keys, highest first. */
export function shiftIterations(
  { iterations }: Pick<Store, 'iterations'>,
  repoIds: string[],
  offset: number,
): IterationKey[] {
  const sql =
    'SELECT repoId, iteration FROM iterations WHERE repoId IN (SELECT value FROM json_each(?)) ORDER BY iteration DESC'
  const keys = iterations.table.all<IterationKey>(sql, JSON.stringify(repoIds))
  // In this order no new number is still in use.
  for (const { repoId, iteration } of keys) iterations.update(repoId, iteration, { iteration: iteration + offset })
  return keys
}
