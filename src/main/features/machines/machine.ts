import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '@shared/errors'
import { SECOND_MS } from '@shared/format'
import { INBOX_LABELS } from '@shared/labels'
import { Notice, type InboxItem } from '@shared/model/inbox'
import { Overview } from '@shared/model/status'
import { routes } from '@shared/routes'
import { aboutTask } from '@shared/task-names'
import { ownNotice } from '../notices/own-notice'
import { remoteItem, remoteNotice, remoteRepo } from './ids'
import type { Dial, Link } from './ssh'
import { SwitchingClient } from './switching-client'

const FIRST_RETRY_MS = SECOND_MS / 2
const LONGEST_RETRY_MS = 30 * SECOND_MS
/** A minute or more of failures: a change of network or a restart of the engine is not worth a notice. */
const FAILURES_BEFORE_NOTICE = 8

export interface MachineEvents {
  onChange(): void
  onNotice(notice: Notice): void
}

/** The engine on one other machine, reconnected to for as long as it is in the settings. */
export class Machine {
  readonly client = new SwitchingClient(() => `${this.host} is not connected. ${this.problem ?? 'Connecting…'}`)
  /** The last that was heard, with ids made unique. It stays while the link is down. */
  overview: Overview | null = null
  connected = false
  problem: string | null = null
  private readonly closing = new AbortController()

  constructor(
    readonly host: string,
    dial: Dial,
    private readonly events: MachineEvents,
  ) {
    void this.stayConnected(dial)
  }

  get hadLoops(): boolean {
    return this.overview?.repos.some((repo) => repo.run) ?? false
  }

  close(): void {
    this.closing.abort()
  }

  private async stayConnected(dial: Dial): Promise<void> {
    const { signal } = this.closing
    for (let failures = 0; !signal.aborted; failures++) {
      this.problem = await dial(this.host, signal).then((link) => this.follow(link), messageOf)
      if (this.connected) failures = 0
      this.connected = false
      this.client.use(null)
      if (signal.aborted) return
      this.events.onChange()
      if (failures === FAILURES_BEFORE_NOTICE && this.hadLoops) {
        this.events.onNotice(ownNotice(`Lost contact with ${this.host}`, this.problem, routes.settings))
      }
      await delay(Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS), null, { signal }).catch(() => {})
    }
  }

  private follow({ client, lost }: Link): Promise<string> {
    this.client.use(client)
    client.subscribe('overview', {}, (event) => this.receive(event))
    client.subscribe('notices', {}, (event) => {
      const notice = Notice.safeParse(event).data
      if (notice) this.events.onNotice(remoteNotice(this.host, notice))
    })
    return lost
  }

  private receive(event: unknown): void {
    const overview = Overview.safeParse(event).data
    const missedSince = this.connected ? null : this.overview
    this.connected = overview !== undefined
    this.problem = overview ? null : `Install the same version of Nightloop on ${this.host} as here.`
    if (overview) {
      const repos = overview.repos.map((repo) => remoteRepo(this.host, repo))
      this.overview = {
        ...overview,
        repos,
        inbox: overview.inbox.map((item) => remoteItem(this.host, item, overview.repos)),
      }
    }
    this.events.onChange()
    for (const item of this.overview?.inbox ?? []) {
      if (missedSince && !missedSince.inbox.some(({ id }) => id === item.id)) this.events.onNotice(this.missed(item))
    }
  }

  /** Stands in for the notice that went out while the link was down. */
  private missed({ id, kind, repoId, taskId, text, createdAt }: InboxItem): Notice {
    const repoName = this.overview?.repos.find((repo) => repo.id === repoId)?.name ?? null
    return {
      ...{
        id,
        repoId,
        repoName,
        taskId,
        body: aboutTask(taskId, text),
        route: routes.inbox,
        inboxId: id,
        at: createdAt,
      },
      kind: kind === 'held-up' ? 'warning' : kind === 'account' ? 'login' : kind,
      title: `${repoName ? `${repoName}: ` : ''}${INBOX_LABELS[kind]} (on ${this.host})`,
    }
  }
}
