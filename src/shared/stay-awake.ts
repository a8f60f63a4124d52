import { HOUR_MS } from './format'
import type { InboxItem } from './model/inbox'
import type { GlobalSettings } from './model/settings'
import type { ActiveRun, Overview } from './model/status'

const REPLY_WAIT_MS = 12 * HOUR_MS

/** Until when a reply from a phone is waited for, in epoch milliseconds. It is past when there is none to wait for. */
export function replyDeadline({ replies }: GlobalSettings, inbox: readonly InboxItem[]): number {
  const questions = replies ? inbox.filter(({ kind }) => ['decide', 'blocked', 'parked'].includes(kind)) : []
  return Math.max(0, ...questions.map(({ createdAt }) => Date.parse(createdAt) + REPLY_WAIT_MS))
}

export function goesOnByItself({ wait }: ActiveRun): boolean {
  return wait?.reason !== 'paused' && wait?.reason !== 'login'
}

/** Whether a loop on this machine is working, or will go on by itself or on a reply from a phone. */
export function shouldStayAwake({ settings, repos, inbox }: Overview): boolean {
  const here = repos.filter(({ machine }) => machine === null)
  const items = inbox.filter(({ repoId }) => here.some(({ id }) => id === repoId))
  const isPending = here.some(({ run }) => run && goesOnByItself(run)) || replyDeadline(settings, items) > Date.now()
  return settings.keepAwake && isPending
}
