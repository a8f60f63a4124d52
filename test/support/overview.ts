import { UNKNOWN_USAGE } from '@shared/model/agent'
import type { InboxItem, Notice } from '@shared/model/inbox'
import { DEFAULT_GLOBAL_SETTINGS } from '@shared/model/settings'
import type { ActiveRun, Overview, RepoStatus } from '@shared/model/status'

const AT = '2026-01-01T23:00:00.000Z'

export function anOverview(changes: Partial<Overview> = {}): Overview {
  const rest = { nightStartedAt: null, usage: UNKNOWN_USAGE, quotas: [], unreviewed: 0, machines: [] }
  return { repos: [], inbox: [], settings: DEFAULT_GLOBAL_SETTINGS, ...rest, ...changes }
}

export function aRepo(changes: Partial<RepoStatus> = {}): RepoStatus {
  return {
    ...{ id: 'web', name: 'web', path: '/code/web', parentId: null, machine: null, demo: false, branch: 'main' },
    ...{
      state: 'idle',
      activity: 'Idle',
      problem: null,
      missing: false,
      format: 'agent',
      done: 1,
      verified: 1,
      total: 3,
    },
    ...{ agent: 'claude', sandbox: 'builtin', run: null, lastEnding: null, nextScheduledAt: null },
    ...{ usage: UNKNOWN_USAGE, msPerTask: null, revision: 0 },
    ...changes,
  } as RepoStatus
}

export function aRun(changes: Partial<ActiveRun> = {}): ActiveRun {
  const current = {
    iteration: 2,
    taskId: 'TASK-2',
    title: 'Export orders',
    attempt: 1,
    startedAt: AT,
    lastOutputAt: AT,
  }
  const rest = { used: 2, maxIterations: 10, pausing: false, stopping: false, wait: null }
  return { id: 1, startedAt: AT, current, lanes: [], ...rest, ...changes }
}

export function anInboxItem(changes: Partial<InboxItem> = {}): InboxItem {
  const rest = { iteration: 2, agent: null, host: null, dependants: 0, createdAt: AT }
  return { id: '1', kind: 'blocked', repoId: 'web', taskId: 'TASK-2', text: 'No SMTP server', ...rest, ...changes }
}

export function aNotice(changes: Partial<Notice> = {}): Notice {
  const about = { repoId: 'web', repoName: 'web', taskId: 'TASK-2', route: '/repo/web/history/2', inboxId: null }
  return { id: 'n1', kind: 'blocked', title: 'Blocked', body: 'No SMTP server', at: AT, ...about, ...changes }
}
