import { DAY_MS } from '@shared/format'

/** Checkpoints are kept this long, and set-aside work much longer. Pruning happens when a run starts. */
export const KEEP_CHECKPOINTS_MS = 30 * DAY_MS
const KEEP_SET_ASIDE_MS = 180 * DAY_MS

let lastStamp = 0

/** Epoch milliseconds, never the same twice. A ref's age is in its name, where the agent's clock cannot change it. */
function stamp(): number {
  return (lastStamp = Math.max(Date.now(), lastStamp + 1))
}

export function refsOf(repoId: string): string {
  return `refs/nightloop/${repoId}/`
}

export function checkpointRef(repoId: string, label: string): string {
  return `${refsOf(repoId)}checkpoints/${stamp()}-${label}`
}

export function asideRef(repoId: string, iteration: number): string {
  return `${refsOf(repoId)}aside/${stamp()}-iteration-${iteration}`
}

export function isExpired(ref: string, now: number): boolean {
  const [, kind, madeAt] = /\/(checkpoints|aside)\/(\d+)-[^/]+$/.exec(ref) ?? []
  return madeAt !== undefined && now - Number(madeAt) > (kind === 'aside' ? KEEP_SET_ASIDE_MS : KEEP_CHECKPOINTS_MS)
}
