import { isBookkeeping } from '../plans'
import type { ReviewHost } from './host'
import { repoOf } from './lookup'

/** Tells, for a path from the top of the repository, whether it only records work. */
export function bookkeepingOf(host: ReviewHost, repoId: string): (path: string) => boolean {
  const { location, parentId } = repoOf(host, repoId)
  const plan = host.plan(repoId) ?? (parentId === null ? null : host.plan(parentId))
  return (path) => plan !== null && path.startsWith(location.prefix) && isBookkeeping(plan, path.slice(location.prefix.length))
}
