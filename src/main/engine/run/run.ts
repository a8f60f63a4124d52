import { AGENT_LABELS, WAIT_LABELS } from '@shared/labels'
import type { RunEnding } from '@shared/model/run'
import type { RepoSettings } from '@shared/model/settings'
import { setAlarm } from '../fleet/clock'
import type { Effect, Ending, LoopEvent, LoopState, Progress } from '@main/rules/state'
import { step } from '@main/rules/step'
import type { Environment } from '@main/adapters/process/command'
import type { RunRecord } from '@main/adapters/storage/runs'
import { iterate } from '../iteration/iterate'
import { survey } from '../iteration/look-ahead'
import { newRunContext, type RunContext } from './context'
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
  private mayChangeBranch = false
  private activity = 'Starting'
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

  /** `mayChangeBranch`: the user asked for this start, and so agrees to the branch that is checked out. */
  start(mayChangeBranch: boolean): void {
    const { checkout, record } = this
    const { deadline } = record.request
    this.mayChangeBranch = mayChangeBranch
    checkout.run = this
    checkout.plan.refresh()
    checkout.services.inbox.resolve((item) => item.repoId === checkout.id && item.kind === 'held-up')
    checkout.services.log.info({ checkout: checkout.id, runId: record.id }, 'Run started')
    checkout.events.send({
      type: 'run-started',
      repoId: checkout.id,
      path: checkout.path,
      maxIterations: record.maxIterations,
    })
    checkout.touch()
    if (deadline !== null) this.cancelDeadline = setAlarm(deadline, () => this.dispatch({ type: 'deadline-passed' }))
    this.dispatch({ type: 'started' })
  }

  ask(wish: 'pause' | 'resume' | 'stop'): void {
    if (wish === 'resume' && this.state.phase === 'paused' && this.context) {
      this.context.mayChangeBranch = true
      this.checkout.services.inbox.resolve((item) => item.repoId === this.checkout.id && item.kind === 'held-up')
    }
    this.dispatch({ type: `${wish}-asked` })
  }

  async endedIfEnding(): Promise<unknown> {
    if (this.context?.judged) await this.stepInHand
    return this.state.phase === 'ended' && this.ended
  }

  tools(): RunContext | null {
    return this.context
  }

  status(): ReturnType<RunHandle['status']> {
    const { phase, progress } = this.state
    const { id, startedAt, maxIterations } = this.record
    const wait = this.waiting.current
    const current = this.context?.current ?? null
    const stopping = progress.wish === 'stop'
    const pausing = progress.wish === 'pause' && phase !== 'paused'
    const used = progress.used + Number(current !== null)
    const run = { id, startedAt, used, maxIterations, pausing, stopping, wait, current }
    if (!wait) return { state: 'running', activity: stopping ? 'Stopping' : this.activity, run }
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
        return this.runStep(async () => ({ type: 'surveyed', survey: await survey(this.prepared()) }))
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
        const message = `${AGENT_LABELS[settings.agent]} is not logged in. Log in with: nightloop run --login --agent ${settings.agent}`
        fail({ outcome: 'login-needed', message })
      },
    })
  }

  private async prepare(): Promise<LoopEvent> {
    const { checkout, record } = this
    const { fleet, store } = checkout.services
    this.context = newRunContext(await openSandboxed(checkout, this.settings, this.hostEnv), record, {
      signal: this.stopping.signal,
      mayChangeBranch: this.mayChangeBranch,
      allowance: (agent) => allowanceOf(fleet, store.runs.latest(checkout.id) ?? record, this.state.limits, agent),
      show: (activity) => this.show(activity),
    })
    await prepareRun(this.context)
    return { type: 'prepared' }
  }

  private async iterate(position: number): Promise<LoopEvent> {
    const context = this.prepared()
    const { used } = this.state.progress
    const choice = chainOf(this.settings)[position] ?? this.settings
    const stillWanted = (): boolean => this.state.progress.wish === 'run'
    try {
      return { type: 'iterated', result: await iterate(context, { position, choice, used, stillWanted }) }
    } catch (error) {
      return { type: 'failed', ending: endingInRepo(this.checkout, error), usedIteration: context.current !== null }
    } finally {
      context.current = null
      context.judged = false
    }
  }

  private async end(cause: Ending): Promise<void> {
    const { checkout } = this
    this.cancelDeadline?.()
    this.show('Finishing')
    await checkout.queue
      .run(async () => {
        const { context } = this
        this.context = null
        if (context) await wrapUp(context).finally(() => context.session.close())
      })
      .catch((error: unknown) =>
        checkout.services.log.error({ err: error, checkout: checkout.id }, 'A run did not close cleanly'),
      )

    const ending = completeEnding(checkout, cause, this.state.progress.used)
    this.tolerate(() => recordEnding(checkout, this.record.id, ending))
    this.tolerate(() => announceEnding(checkout, cause))
    checkout.run = null
    this.tolerate(() => checkout.plan.refresh())
    checkout.say('Run', ending.message, 'plain')
    checkout.boardChanges.send()
    checkout.touch()
    checkout.events.send({ type: 'run-ended', ...ending })
    this.announceEnded(ending)
  }

  private prepared(): RunContext {
    if (!this.context) throw new Error('The run has no sandbox open.')
    return this.context
  }

  private show(activity: string): void {
    this.activity = activity
    this.checkout.services.changes.send()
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
