import type { RunEnding } from '@shared/model/run'
import type { RepoSettings } from '@shared/model/settings'
import type { Environment } from '@main/adapters/process/command'
import type { RunRecord } from '@main/adapters/storage/runs'
import { limitEnding } from '@main/rules/guards'
import type { Effect, Ending, Limits, LoopEvent, Progress } from '@main/rules/state'
import { isAtRest, step, type Transition } from '@main/rules/step'
import type { Checkout, RunHandle } from '../checkout/checkout'
import { openSandboxed } from '../checkout/sandboxed'
import { setAlarm } from '../fleet/clock'
import { LanePool } from '../lanes/lane-pool'
import { Activity } from './activity'
import type { RunContext } from './context'
import { announceEnding, completeEnding, endingInRepo, recordEnding } from './endings'
import { allowanceOf, countersOf, limitsOf, type SavedLoop } from './limits'
import { liveSettingsOf } from './live-settings'
import { prepareRun, wrapUp } from './prepare'
import { runStatusOf } from './status'
import { Waiting } from './waiting'
import { Worker, type SharedRun } from './worker'
import { InPlace } from './workplace'

/** One run: its counters and limits, and the workers that share them. The pure loop decides what each does next. */
export class Run implements RunHandle, SharedRun {
  readonly ended: Promise<RunEnding>
  readonly startedAt: string
  private announceEnded: (ending: RunEnding) => void = () => {}
  private readonly workers: [Worker, ...Worker[]]
  private readonly lanes: LanePool | null
  /** For the run's own checkout. Lanes have their own. */
  private context: RunContext | null = null
  private readonly activity = new Activity(() => this.checkout.services.changes.send())
  /** Set by the first worker to end. The others finish the iteration in hand. */
  private ending: Ending | null = null
  private readonly stopping = new AbortController()
  private readonly waiting: Waiting
  private readonly cleanUps: (() => void)[] = []

  constructor(
    readonly checkout: Checkout,
    private record: RunRecord,
    public settings: RepoSettings,
    private readonly hostEnv: Environment,
    public progress: Progress,
  ) {
    const count = settings.parallel === 1 && !settings.pullRequests ? 0 : settings.parallel
    this.startedAt = record.startedAt
    this.waiting = new Waiting(checkout)
    this.ended = new Promise((resolve) => (this.announceEnded = resolve))
    this.lanes =
      count === 0
        ? null
        : new LanePool(
            checkout,
            count,
            () => this.prepared(),
            (busy, reservedUsd) => this.hasRoomBeside(busy, reservedUsd),
          )
    const [first = new InPlace(checkout, this.activity, () => this.prepared()), ...others] = this.lanes?.lanes ?? []
    this.workers = [new Worker(this, first, 'new'), ...others.map((lane) => new Worker(this, lane, 'idle'))]
  }

  get limits(): Limits {
    return { ...limitsOf(this.settings, this.record), ...(this.lanes && { onBlock: 'continue' }) }
  }

  /** `userAgrees`: the user asked for this start, and so agrees to the checkout as it is. */
  start(userAgrees: boolean): void {
    const { checkout, record } = this
    const { deadline } = record.request
    const [first] = this.workers
    if (userAgrees) first.place.userAgreed()
    checkout.run = this
    checkout.services.inbox.resolve((item) => item.repoId === checkout.id && item.kind === 'held-up')
    checkout.services.log.info({ checkout: checkout.id, runId: record.id }, 'Run started')
    checkout.events.send({
      type: 'run-started',
      repoId: checkout.id,
      path: checkout.path,
      maxIterations: record.maxIterations,
      ...(this.lanes && { lanes: this.workers.length }),
    })
    if (deadline !== null) this.cleanUps.push(setAlarm(deadline, () => this.broadcast({ type: 'deadline-passed' })))
    // A task that is added, answered or let go may be work for an idle lane.
    if (this.lanes) this.cleanUps.push(checkout.boardChanges.listen(() => queueMicrotask(() => this.wakeIdle())))
    this.dispatch(first, { type: 'started' })
  }

  ask(wish: 'pause' | 'resume' | 'stop'): void {
    const paused = wish === 'resume' ? this.workers.filter(({ phase }) => phase === 'paused') : []
    for (const { place } of paused) place.userAgreed()
    if (paused.length > 0)
      this.checkout.services.inbox.resolve((item) => item.repoId === this.checkout.id && item.kind === 'held-up')
    this.broadcast({ type: `${wish}-asked` })
  }

  async endedIfEnding(): Promise<unknown> {
    await Promise.all(this.workers.map(({ place, stepInHand }) => Promise.resolve(place.activity.judged && stepInHand)))
    return this.workers.every(({ phase }) => phase === 'ended') && this.ended
  }

  sandboxed(): RunContext | null {
    return this.context
  }

  async allowHost(host: string): Promise<void> {
    await Promise.all([this.context?.session.allowHost(host), this.lanes?.allowHost(host)])
  }

  status(): ReturnType<RunHandle['status']> {
    return runStatusOf(
      this.record,
      this.progress,
      this.workers,
      this.waiting.current,
      this.lanes ? this.activity : null,
    )
  }

  wantsWork(): boolean {
    return this.progress.wish === 'run' && this.ending === null
  }

  prepare(): Promise<void> {
    const { checkout, record } = this
    const { fleet, store } = checkout.services
    return checkout.queue.run(async () => {
      await checkout.plan.refresh()
      this.context = {
        ...(await openSandboxed(checkout, this.settings, this.hostEnv)),
        runId: record.id,
        runStartedAt: record.startedAt,
        signal: this.stopping.signal,
        activity: this.activity,
        allowance: (agent, share) => allowanceOf(fleet, store.runs.get(record.id) ?? record, this.limits, agent, share),
      }
      await prepareRun(this.context).finally(() => this.activity.end())
      await this.lanes?.open()
    })
  }

  dispatch(worker: Worker, event: LoopEvent): void {
    // The cap and some settings can be changed while the run is going.
    this.record = this.checkout.services.store.runs.get(this.record.id) ?? this.record
    this.settings = { ...this.settings, ...liveSettingsOf(this.checkout, this.record) }
    this.apply(worker, this.transition(worker, event))
    if (event.type === 'prepared' || event.type === 'iterated' || event.type === 'surveyed') {
      if (worker.phase !== 'idle') this.wakeIdle()
      else if (worker.woken) this.dispatch(worker, { type: 'woke' })
    }
  }

  waitsChanged(): void {
    const active = this.workers.filter(({ phase }) => phase !== 'idle' && phase !== 'ended')
    const wait = active.every((worker) => worker.wait) ? active[0]?.wait : null
    this.tolerate(() => (wait ? this.waiting.begin(wait.reason, wait.until) : this.waiting.end()))
  }

  /** Every worker takes the event from the same counters, so that none finds it dealt with already. */
  private broadcast(event: LoopEvent): void {
    const transitions = this.workers.map((worker) => [worker, this.transition(worker, event)] as const)
    for (const [worker, transition] of transitions)
      if (transition[0].progress !== this.progress || transition[1].length > 0) this.apply(worker, transition)
  }

  private transition({ phase }: Worker, event: LoopEvent): Transition {
    return step({ phase, limits: this.limits, progress: this.progress }, event, Date.now())
  }

  private apply(worker: Worker, [{ phase, progress }, effects]: Transition): void {
    if (worker.phase === 'ended' || (progress === this.progress && effects.length === 0)) return
    worker.phase = phase
    this.progress = progress
    const saved: SavedLoop = {
      phase,
      progress,
      working: this.workers.filter((each) => each.phase === 'working').length,
    }
    // With the disk full nothing can be saved, and Stop must still stop.
    this.tolerate(() => this.checkout.services.store.runs.update(this.record.id, { progress: saved }))
    for (const effect of effects) this.perform(worker, effect)
    this.waitsChanged()
    this.checkout.services.changes.send()

    const { ending } = this
    if (ending)
      for (const other of this.workers) if (isAtRest(other.phase)) this.dispatch(other, { type: 'failed', ending })
  }

  private perform(worker: Worker, effect: Effect): void {
    if (effect.type === 'abort') return this.stopping.abort()
    worker.perform(effect)
    if (effect.type === 'pause' && effect.heldUp !== null) {
      const text = effect.heldUp
      this.tolerate(() => this.checkout.raise({ kind: 'held-up', text }))
    } else if (effect.type === 'end') {
      if (!this.ending || effect.ending.outcome === 'stopped') this.ending = effect.ending
      if (this.workers.every(({ phase }) => phase === 'ended')) void this.end(this.ending)
    }
  }

  private wakeIdle(): void {
    if (this.workers[0].phase === 'preparing') return
    for (const worker of this.workers) {
      worker.woken = true
      if (worker.phase === 'idle') this.apply(worker, this.transition(worker, { type: 'woke' }))
    }
  }

  /** Whether the limits allow one more iteration, counting those that `busy` other lanes have in hand and what they have spent or may spend. */
  private hasRoomBeside(busy: number, reservedUsd: number): boolean {
    const { limits, progress } = this
    const { usage, unpricedTokens } = countersOf(this.checkout.services.store.runs.get(this.record.id) ?? this.record)
    const left = { ...limits, maxCostUsd: limits.maxCostUsd === null ? null : limits.maxCostUsd - reservedUsd }
    return limitEnding({ ...progress, usage, unpricedTokens, used: progress.used + busy }, left, Date.now()) === null
  }

  private async end(cause: Ending): Promise<void> {
    const { checkout } = this
    for (const cleanUp of this.cleanUps) cleanUp()
    this.activity.show('Finishing')
    const failure = await checkout.queue
      .run(async () => {
        const { context } = this
        try {
          await this.lanes?.close()
          if (context) await wrapUp(context)
        } finally {
          this.context = null
          await context?.close()
        }
      })
      .catch((error: unknown) => endingInRepo(checkout, error))
    if (failure) checkout.services.log.error({ failure, checkout: checkout.id }, 'A run did not close cleanly')

    const ending = completeEnding(checkout, cause, this.progress.used)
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

  private prepared(): RunContext {
    if (!this.context) throw new Error('The run has no sandbox open.')
    return { ...this.context, settings: this.settings }
  }

  private tolerate(save: () => unknown): void {
    try {
      save()
    } catch (err) {
      this.checkout.services.log.error({ err, checkout: this.checkout.id }, 'The state of a run could not be saved')
    }
  }
}
