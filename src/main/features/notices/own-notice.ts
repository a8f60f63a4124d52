import { randomUUID } from 'node:crypto'
import type { Notice } from '@shared/model/inbox'

/** A notice about Nightloop itself, as opposed to one repository. */
export function ownNotice(title: string, body: string, route: string): Notice {
  const about = { repoId: null, repoName: null, taskId: null, inboxId: null }
  return { id: randomUUID(), kind: 'warning', ...about, title, body, route, at: new Date().toISOString() }
}
