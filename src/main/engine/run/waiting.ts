import { formatTime } from '@shared/format'
import { WAIT_LABELS } from '@shared/labels'
import type { WaitReason } from '@shared/model/run'
import type { ActiveRun } from '@shared/model/status'
import type { Checkout } from '../checkout/checkout'

/** Why a run is not working, for its status, the timeline and whoever follows it. */
export class Waiting {
  current: ActiveRun['wait'] = null
  private recordId: number | null = null

  constructor(private readonly checkout: Checkout) {}

  begin(reason: WaitReason, untilMs: number | null): void {
    const { checkout } = this
    const until = untilMs === null ? null : new Date(untilMs).toISOString()
    if (reason === this.current?.reason && until === this.current.until) return
    if (reason !== this.current?.reason) {
      this.end()
      const wait = { repoId: checkout.id, reason, startedAt: new Date().toISOString(), endedAt: null }
      this.recordId = checkout.services.store.waits.add(wait)
    }
    this.current = { reason, until }
    const message = WAIT_LABELS[reason] + (until === null ? '' : ` until ${formatTime(until)}`)
    checkout.say('Wait', message, 'dim')
    checkout.events.send({ type: 'waiting', reason, until, message })
    checkout.services.changes.send()
  }

  end(): void {
    const { recordId } = this
    if (recordId === null) return
    this.current = this.recordId = null
    this.checkout.services.store.waits.end(recordId)
  }
}
