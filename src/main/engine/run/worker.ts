import type { WaitReason } from '@shared/model/run'
import type { RepoSettings } from '@shared/model/settings'
import type { Effect, Ending, Limits, LoopEvent, Phase, Progress } from '@main/rules/state'
import type { Checkout } from '../checkout/checkout'
import { asHeldUp, HeldUp } from '../checkout/held-up'
import { closedAccountMessage } from '../fleet/accounts'
import { setAlarm } from '../fleet/clock'
import { syncIssues } from '../issues/judging'
import { endingInRepo } from './endings'
import { chainOf } from './limits'
import type { Workplace } from './workplace'

/** What the workers of one run share. */
export interface SharedRun {
  readonly checkout: Checkout
  readonly settings: RepoSettings
  readonly startedAt: string
  readonly limits: Limits
  readonly progress: Progress
  /** False once the user has asked for a pause or a stop, or a worker has ended the run. */
  wantsWork(): boolean
  prepare(): Promise<void>
  dispatch(worker: Worker, event: LoopEvent): void
  waitsChanged(): void
}

/** Carries out the steps that the pure loop decides on, one at a time. A run has one worker, or one for each lane. */
export class Worker {
  wait: { reason: WaitReason; until: number | null } | null = null
  /** Something changed while it was surveying, so what it found may be out of date. */
  woken = false
  stepInHand?: Promise<void>
  /** Gives back the place in the queue, or cancels the alarm, of the step in hand. */
  private release?: () => void

  constructor(
    private readonly run: SharedRun,
    readonly place: Workplace,
    public phase: Phase,
  ) {}

  perform(effect: Exclude<Effect, { type: 'abort' }>): void {
    const { run } = this
    this.wait = null
    if (effect.type !== 'iterate') this.release?.()
    switch (effect.type) {
      case 'prepare':
        return this.finish(run.prepare().then(() => ({ type: 'prepared' })))
      case 'survey':
        this.woken = false
        return this.finish(this.place.queue.run(() => this.survey()))
      case 'queue':
        return this.joinQueue(effect.notBefore)
      case 'iterate':
        return this.finish(this.place.queue.run(() => this.iterate(effect.choice)))
      case 'wait':
        this.release = setAlarm(effect.until, () => run.dispatch(this, { type: 'woke' }))
        this.wait = { reason: effect.reason, until: effect.until }
        return
      case 'pause':
        this.wait = { reason: 'paused', until: null }
        return
      case 'idle':
      case 'end':
        return
    }
  }

  private finish(step: Promise<LoopEvent>): void {
    this.stepInHand = step
      .catch((error: unknown): LoopEvent => ({ type: 'failed', ending: endingInRepo(this.run.checkout, error) }))
      .then((event) => this.run.dispatch(this, event))
  }

  private joinQueue(notBefore: number[]): void {
    const { run } = this
    const { settings } = run
    const fail = (ending: Ending): void => run.dispatch(this, { type: 'failed', ending })
    this.release = run.checkout.services.fleet.enqueue({
      priority: settings.priority,
      runStartedAt: Date.parse(run.startedAt),
      chain: chainOf(settings).map(({ agent }, index) => ({ agent, notBefore: notBefore[index] ?? 0 })),
      onAdmit: (choice) => run.dispatch(this, { type: 'admitted', choice }),
      onRefuse: (message) => fail({ outcome: 'budget', message }),
      onWait: (reason, until) => {
        if (reason === 'login' && !run.limits.waitsForUser) {
          return fail({ outcome: 'login-needed', message: closedAccountMessage(run.checkout.services, settings.agent) })
        }
        this.wait = { reason, until }
        run.waitsChanged()
      },
    })
  }

  private async survey(): Promise<LoopEvent> {
    await syncIssues(this.run.checkout)
    const found = await this.place.survey().catch(asHeldUp)
    return { type: 'surveyed', survey: found instanceof HeldUp ? { kind: 'held-up', message: found.message } : found }
  }

  private async iterate(position: number): Promise<LoopEvent> {
    const { run, place } = this
    const choice = chainOf(run.settings)[position] ?? run.settings
    try {
      await syncIssues(run.checkout)
      const admission = { position, choice, used: run.progress.used, stillWanted: () => run.wantsWork() }
      const result = await place.iterate(admission).catch(asHeldUp)
      return {
        type: 'iterated',
        result: result instanceof HeldUp ? { kind: 'skipped', heldUp: result.message } : result,
      }
    } catch (error) {
      return {
        type: 'failed',
        ending: endingInRepo(run.checkout, error),
        usedIteration: place.activity.current !== null,
      }
    } finally {
      place.activity.end()
    }
  }
}
