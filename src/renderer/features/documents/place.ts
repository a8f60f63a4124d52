import { routes } from '@shared/routes'
import { withQuery } from '../../router'

/** What the page shows. */
export type Place = { file: string } | { view: 'next' | 'draft' }

export function routeTo(repoId: string, place: Place): string {
  return withQuery(routes.repo(repoId, 'documents'), place)
}
