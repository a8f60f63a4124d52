import { MINUTE_MS } from '@shared/format'
import type { Overview } from '@shared/model/status'
import { jsonPost, type Post } from './post'

export const HEARTBEAT_MS = 5 * MINUTE_MS

/** Counts only: a monitoring service needs to know that the engine lives, and nothing about the work. */
export function heartbeatPost(url: string, { repos, inbox }: Overview): Post {
  const running = repos.filter((repo) => repo.run).length
  return jsonPost(url, { event: 'heartbeat', running, needsYou: inbox.length, at: new Date().toISOString() })
}
