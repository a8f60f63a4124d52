import { WAIT_LABELS } from '@shared/labels'
import type { RunEnding } from '@shared/model/run'
import type { RepoSettings } from '@shared/model/settings'
import { setAlarm } from '../fleet/clock'
import type { Declaration, Effect, Ending, LoopEvent, LoopState, Progress } from '@main/rules/state'
import { step } from '@main/rules/step'
import type { Environment } from '@main/adapters/process/command'
import type { RunRecord } from '@main/adapters/storage/runs'
import { closedAccountMessage } from '../fleet/accounts'
import { iterate } from '../iteration/iterate'
import { checkpoint, type Occasion } from '../checkout/checkpoint'
import { asHeldUp, HeldUp } from '../checkout/held-up'
import { Activity } from './activity'
import type { RunContext } from './context'
import { hasPlannedWork, survey } from './survey'
import { openSandboxed } from '../checkout/sandboxed'
import type { Checkout, RunHandle } from '../checkout/checkout'
import { announceEnding, completeEnding, endingInRepo, recordEnding } from './endings'
import { allowanceOf, chainOf, limitsOf, type SavedLoop } from './limits'
import { prepareRun, wrapUp } from './prepare'
import { Waiting } from './waiting'

/** Carries out what the pure loop decides, for one run. */
export class Run implements RunHandle {
  readonly ended: Promise<RunEnding>
  private announceEnded: (ending: RunEnding) => void = () => {}
  private state: LoopState
  private context: RunContext | null = null
  /** Set until the checkpoint that follows a start or a resume has been taken. */
  private occasion: Occasion | null = null
  private declared: Declaration = 'nothing'
  private readonly activity = new Activity(() => this.checkout.services.changes.send())
  private readonly stopping = new AbortController()
  private readonly waiting: Waiting
  /** Gives back the place in the queue, or cancels the alarm, of the step in hand. */
  private release?: () => void
  private stepInHand?: Promise<void>
  private cancelDeadline?: () => void

  constructor(
    private readonly checkout: Checkout,
    private readonly record: RunRecord,
    readonly settings: RepoSettings,
    private readonly hostEnv: Environment,
    progress: Progress,
  ) {
    this.state = { phase: 'new', limits: limitsOf(settings, record), progress }
    this.waiting = new Waiting(checkout)
    this.ended = new Promise((resolve) => (this.announceEnded = resolve))
  }

  /** `userAgrees`: the user asked for this start, and so agrees to the checkout as it is. */
  start(userAgrees: boolean): void {
    const { checkout, record } = this
    const { deadline } = record.request
    this.occasion = { baseline: true, userAgrees }
    checkout.run = this
    checkout.services.inbox.resolve((item) => item.repoId === checkout.id && item.kind === 'held-up')
    checkout.services.log.info({ checkout: checkout.id, runId: record.id }, 'Run started')
    checkout.events.send({
      type: 'run-started',
      repoId: checkout.id,
      path: checkout.path,
      maxIterations: record.maxIterations,
    })
    if (deadline !== null) this.cancelDeadline = setAlarm(deadline, () => this.dispatch({ type: 'deadline-passed' }))
    this.dispatch({ type: 'started' })
  }

  ask(wish: 'pause' | 'resume' | 'stop'): void {
    if (wish === 'resume' && this.state.phase === 'paused') {
      this.occasion = { baseline: this.occasion?.baseline ?? false, userAgrees: true }
      this.checkout.services.inbox.resolve((item) => item.repoId === this.checkout.id && item.kind === 'held-up')
    }
    this.dispatch({ type: `${wish}-asked` })
  }

  async endedIfEnding(): Promise<unknown> {
    if (this.activity.judged) await this.stepInHand
    return this.state.phase === 'ended' && this.ended
  }

  sandboxed(): RunContext | null {
    return this.context
  }

  status(): ReturnType<RunHandle['status']> {
    const { phase, progress } = this.state
    const { id, startedAt, maxIterations } = this.record
    const wait = this.waiting.current
    const { current, words } = this.activity
    const stopping = progress.wish === 'stop'
    const pausing = progress.wish === 'pause' && phase !== 'paused'
    const used = progress.used + Number(current !== null)
    const run = { id, startedAt, used, maxIterations, pausing, stopping, wait, current }
    if (!wait) return { state: 'running', activity: stopping ? 'Stopping' : words, run }
    const state = wait.reason === 'queue' ? 'queued' : wait.reason === 'paused' ? 'paused' : 'waiting'
    return { state, activity: WAIT_LABELS[wait.reason], run }
  }

  private dispatch(event: LoopEvent): void {
    const [state, effects] = step(this.state, event, Date.now())
    if (state === this.state && effects.length === 0) return
    this.state = state
    const saved: SavedLoop = { phase: state.phase, progress: state.progress }
    // With the disk full nothing can be saved, and Stop must still stop.
    this.tolerate(() => this.checkout.services.store.runs.update(this.record.id, { progress: saved }))
    for (const effect of effects) this.perform(effect)
    this.checkout.services.changes.send()
  }

  private perform(effect: Effect): void {
    if (effect.type === 'abort') return this.stopping.abort()
    this.tolerate(() => this.waiting.end())
    if (effect.type !== 'iterate') this.release?.()

    switch (effect.type) {
      case 'prepare':
        return this.runStep(() => this.prepare())
      case 'survey':
        return this.runStep(() => this.survey())
      case 'queue':
        return this.joinQueue(effect.notBefore)
      case 'iterate':
        return this.runStep(() => this.iterate(effect.choice))
      case 'wait':
        this.release = setAlarm(effect.until, () => this.dispatch({ type: 'woke' }))
        return this.tolerate(() => this.waiting.begin(effect.reason, effect.until))
      case 'pause':
        return this.tolerate(() => {
          this.waiting.begin('paused', null)
          if (effect.heldUp !== null) this.checkout.raise({ kind: 'held-up', text: effect.heldUp })
        })
      case 'end':
        return void this.end(effect.ending)
    }
  }

  private runStep(job: () => Promise<LoopEvent>): void {
    this.stepInHand = this.checkout.queue
      .run(job)
      .catch((error: unknown): LoopEvent => ({ type: 'failed', ending: endingInRepo(this.checkout, error) }))
      .then((event) => this.dispatch(event))
  }

  private joinQueue(notBefore: number[]): void {
    const { settings, record } = this
    const fail = (ending: Ending): void => this.dispatch({ type: 'failed', ending })
    this.release = this.checkout.services.fleet.enqueue({
      priority: settings.priority,
      runStartedAt: Date.parse(record.startedAt),
      chain: chainOf(settings).map(({ agent }, index) => ({ agent, notBefore: notBefore[index] ?? 0 })),
      onAdmit: (choice) => this.dispatch({ type: 'admitted', choice }),
      onRefuse: (message) => fail({ outcome: 'budget', message }),
      onWait: (reason, until) => {
        if (reason !== 'login' || this.state.limits.waitsForUser)
          return this.tolerate(() => this.waiting.begin(reason, until))
        fail({ outcome: 'login-needed', message: closedAccountMessage(this.checkout.services, settings.agent) })
      },
    })
  }

  private async prepare(): Promise<LoopEvent> {
    const { checkout, record } = this
    const { fleet, store } = checkout.services
    await checkout.plan.refresh()
    this.context = {
      ...(await openSandboxed(checkout, this.settings, this.hostEnv)),
      runId: record.id,
      runStartedAt: record.startedAt,
      signal: this.stopping.signal,
      activity: this.activity,
      allowance: (agent) => allowanceOf(fleet, store.runs.get(record.id) ?? record, this.state.limits, agent),
    }
    await prepareRun(this.context).finally(() => this.activity.end())
    return { type: 'prepared' }
  }

  private async survey(): Promise<LoopEvent> {
    if (await hasPlannedWork(this.checkout, this.declared)) return { type: 'surveyed', survey: { kind: 'work' } }
    const found = await this.agreedContext()
      .then((context) => survey(context, this.declared))
      .catch(asHeldUp)
    return { type: 'surveyed', survey: found instanceof HeldUp ? { kind: 'held-up', message: found.message } : found }
  }

  private async iterate(position: number): Promise<LoopEvent> {
    const { used } = this.state.progress
    const choice = chainOf(this.settings)[position] ?? this.settings
    const stillWanted = (): boolean => this.state.progress.wish === 'run'
    try {
      const context = await this.agreedContext().catch(asHeldUp)
      if (context instanceof HeldUp) return { type: 'iterated', result: { kind: 'skipped', heldUp: context.message } }
      const result = await iterate(context, { position, choice, used, declared: this.declared, stillWanted })
      if (result.kind === 'judged') this.declared = result.declared
      return { type: 'iterated', result }
    } catch (error) {
      return {
        type: 'failed',
        ending: endingInRepo(this.checkout, error),
        usedIteration: this.activity.current !== null,
      }
    } finally {
      this.activity.end()
    }
  }

  /** Takes the checkpoint that a start or a resume calls for. It waits until now because the baseline checks can be long. */
  private async agreedContext(): Promise<RunContext> {
    const { context, occasion } = this
    if (!context) throw new Error('The run has no sandbox open.')
    if (occasion) await checkpoint(context, occasion)
    this.occasion = null
    return context
  }

  private async end(cause: Ending): Promise<void> {
    const { checkout } = this
    this.cancelDeadline?.()
    this.activity.show('Finishing')
    await checkout.queue
      .run(async () => {
        const { context } = this
        this.context = null
        if (context) await wrapUp(context).finally(context.close)
      })
      .catch((error: unknown) =>
        checkout.services.log.error({ err: error, checkout: checkout.id }, 'A run did not close cleanly'),
      )

    const ending = completeEnding(checkout, cause, this.state.progress.used)
    this.tolerate(() => recordEnding(checkout, this.record.id, ending))
    this.tolerate(() => announceEnding(checkout, cause))
    checkout.run = null
    checkout.plan.refresh().catch((err: unknown) => checkout.services.log.error({ err }, 'A plan could not be read'))
    checkout.services.changes.send()
    checkout.say('Run', ending.message, 'plain')
    checkout.boardChanges.send()
    checkout.events.send({ type: 'run-ended', ...ending })
    this.announceEnded(ending)
  }

  private tolerate(save: () => unknown): void {
    try {
      save()
    } catch (error) {
      this.checkout.services.log.error(
        { err: error, checkout: this.checkout.id },
        'The state of a run could not be saved',
      )
    }
  }
}
