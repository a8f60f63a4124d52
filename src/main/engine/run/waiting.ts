import { formatTime } from '@shared/format'
import { WAIT_LABELS } from '@shared/labels'
import type { WaitReason } from '@shared/model/run'
import type { ActiveRun } from '@shared/model/status'
import type { Repo } from '../repo/repo'

/** Why a run is not working, for its status, the timeline and whoever follows it. */
export class Waiting {
  current: ActiveRun['wait'] = null
  private recordId: number | null = null

  constructor(private readonly repo: Repo) {}

  begin(reason: WaitReason, untilMs: number | null): void {
    const { repo } = this
    const until = untilMs === null ? null : new Date(untilMs).toISOString()
    if (reason !== this.current?.reason) {
      this.end()
      const wait = { repoId: repo.id, reason, startedAt: new Date().toISOString(), endedAt: null }
      this.recordId = repo.services.store.waits.add(wait)
    }
    this.current = { reason, until }
    const message = WAIT_LABELS[reason] + (until === null ? '' : ` until ${formatTime(until)}`)
    repo.say('Wait', message, 'dim')
    repo.events.send({ type: 'waiting', reason, until, message })
    repo.touch()
  }

  end(): void {
    const { recordId } = this
    if (recordId === null) return
    this.current = this.recordId = null
    this.repo.services.store.waits.end(recordId)
    this.repo.touch()
  }
}
