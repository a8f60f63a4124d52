import { randomUUID } from 'node:crypto'
import type { InboxItem, Notice } from '@shared/model/inbox'
import type { NoticeKind } from '@shared/model/settings'
import { routes } from '@shared/routes'
import { aboutTask } from '@shared/task-names'
import type { Store } from '@main/adapters/storage/store'
import type { Cached } from '@main/adapters/storage/transactions'
import type { Notices } from '../notices'

export type NewItem = Pick<InboxItem, 'kind' | 'text'> & Partial<Omit<InboxItem, 'id' | 'createdAt' | 'repoId'>>

interface Source {
  id: string
  name: string
  planKey: string | null
}

const ANNOUNCEMENTS: Record<InboxItem['kind'], { kind: NoticeKind; says: string }> = {
  decide: { kind: 'decide', says: 'needs a decision' },
  blocked: { kind: 'blocked', says: 'is blocked' },
  parked: { kind: 'parked', says: 'parked a task' },
  host: { kind: 'host', says: 'was refused a host' },
  login: { kind: 'login', says: 'needs you to log in' },
  account: { kind: 'login', says: 'cannot use its account' },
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
  private readonly open: Cached<InboxItem[]>

  constructor(
    private readonly store: Store,
    private readonly notices: Pick<Notices, 'publish'>,
  ) {
    this.open = store.transactions.cached(() => store.inbox.open())
  }

  get items(): readonly InboxItem[] {
    return this.open.get()
  }

  /** An item that is open already is not raised twice. `source` is null for what concerns no one repository. */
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
    if (this.items.some((other) => subjectOf(other) === subjectOf(item))) return
    this.write(() => this.store.inbox.add(item, source?.planKey ?? null))

    const { kind, says } = ANNOUNCEMENTS[item.kind]
    const { repoId, taskId, iteration } = item
    const notice: Notice = {
      id: item.id,
      kind,
      repoId,
      repoName: source?.name ?? null,
      taskId,
      title: `${source?.name ?? item.agent ?? 'Nightloop'} ${says}`,
      body: aboutTask(taskId, item.text),
      route: repoId !== null && iteration !== null ? routes.iteration(repoId, iteration) : routes.inbox,
      inboxId: isQuestion(item) ? item.id : null,
      at: item.createdAt,
    }
    this.store.transactions.afterCommit(() => this.notices.publish(notice))
  }

  resolve(matches: (item: InboxItem) => boolean): void {
    const settled = this.items.filter(matches)
    if (settled.length > 0) this.write(() => settled.forEach(({ id }) => this.store.inbox.resolve(id)))
  }

  /** Opens them again as they were, with no second notice. */
  reopen(ids: string[]): void {
    for (const id of ids) {
      const item = this.store.inbox.get(id)?.item
      if (item && !this.items.some((other) => subjectOf(other) === subjectOf(item)))
        this.write(() => this.store.inbox.reopen(id))
    }
  }

  /** Keeps items open when their task has moved to another checkout, id or plan. */
  move(
    matches: (item: InboxItem) => boolean,
    to: Partial<Pick<InboxItem, 'repoId' | 'taskId'>>,
    planKey?: string,
  ): void {
    const moving = this.items.filter(matches)
    if (moving.length > 0)
      this.write(() => moving.forEach((item) => this.store.inbox.replace({ ...item, ...to }, planKey)))
  }

  private write(change: () => void): void {
    this.store.transaction(() => {
      change()
      this.open.drop()
    })
  }
}

function subjectOf({ kind, repoId, taskId, agent, host, text }: InboxItem): string {
  return JSON.stringify([kind, repoId, taskId, agent, host, kind === 'login' || kind === 'account' ? null : text])
}
