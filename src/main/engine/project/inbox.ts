import { randomUUID } from 'node:crypto'
import type { InboxItem, Notice } from '@shared/model/inbox'
import type { NoticeKind } from '@shared/model/settings'
import { routes } from '@shared/routes'
import { aboutTask } from '@shared/task-names'
import type { InboxStore } from '@main/adapters/storage/inbox'

export type NewItem = Pick<InboxItem, 'kind' | 'text'> & Partial<Omit<InboxItem, 'id' | 'createdAt' | 'repoId'>>

interface Source {
  id: string
  name: string
  planFile: string | null
}

const ANNOUNCEMENTS: Record<InboxItem['kind'], { kind: NoticeKind; says: string }> = {
  decide: { kind: 'decide', says: 'needs a decision' },
  blocked: { kind: 'blocked', says: 'is blocked' },
  parked: { kind: 'parked', says: 'parked a task' },
  host: { kind: 'host', says: 'was refused a host' },
  login: { kind: 'login', says: 'needs you to log in' },
  'held-up': { kind: 'blocked', says: 'is held up' },
  warning: { kind: 'warning', says: 'has a warning' },
}

/** Items that an answer settles. */
export function isQuestion({ kind }: InboxItem): boolean {
  return kind === 'decide' || kind === 'blocked' || kind === 'parked'
}

/** Items that keep a repository from getting on. */
export function holdsUp(item: InboxItem): boolean {
  return isQuestion(item) || item.kind === 'held-up'
}

/** All that waits for the user, each announced once and kept until it is dealt with. */
export class Inbox {
  private open: InboxItem[]

  constructor(
    private readonly store: InboxStore,
    private readonly publish: (notice: Notice) => void,
    private readonly changed: () => void,
  ) {
    this.open = store.open()
  }

  get items(): readonly InboxItem[] {
    return this.open
  }

  /** An item that is open already is not raised twice. `source` is null for what concerns an agent's account. */
  raise(source: Source | null, fields: NewItem): void {
    const item: InboxItem = {
      id: randomUUID(),
      repoId: source?.id ?? null,
      taskId: null,
      iteration: null,
      agent: null,
      host: null,
      dependants: 0,
      createdAt: new Date().toISOString(),
      ...fields,
    }
    if (this.open.some((other) => subjectOf(other) === subjectOf(item))) return
    this.store.add(item, source?.planFile ?? null)
    this.open = [...this.open, item]
    this.changed()

    const { kind, says } = ANNOUNCEMENTS[item.kind]
    const { repoId, taskId, iteration } = item
    this.publish({
      id: item.id,
      kind,
      repoId,
      repoName: source?.name ?? null,
      taskId,
      title: `${source?.name ?? item.agent} ${says}`,
      body: aboutTask(taskId, item.text),
      route: repoId !== null && iteration !== null ? routes.iteration(repoId, iteration) : routes.inbox,
      inboxId: isQuestion(item) ? item.id : null,
      at: item.createdAt,
    })
  }

  resolve(matches: (item: InboxItem) => boolean): void {
    const settled = this.open.filter(matches)
    if (settled.length === 0) return
    for (const { id } of settled) this.store.resolve(id)
    this.open = this.open.filter((item) => !settled.includes(item))
    this.changed()
  }
}

function subjectOf({ kind, repoId, taskId, agent, host, text }: InboxItem): string {
  return JSON.stringify([kind, repoId, taskId, agent, host, kind === 'login' ? null : text])
}
