import { AGENT_LABELS, WAIT_LABELS } from '@shared/labels'
import type { RunEnding } from '@shared/model/run'
import type { RepoSettings } from '@shared/model/settings'
import { setAlarm } from '../../fleet/clock'
import type { Effect, Ending, LoopEvent, LoopState, Progress } from '../../loop/state'
import { step } from '../../loop/step'
import type { Environment } from '../../process/command'
import type { RunRecord } from '../../storage/runs'
import { iterate } from '../iteration/iterate'
import { survey } from '../iteration/look-ahead'
import { newShift, type Shift } from '../iteration/shift'
import { openBench } from '../repo/bench'
import type { Repo, RunHandle } from '../repo/repo'
import { announceEnding, completeEnding, endingInRepo, recordEnding } from './endings'
import { allowanceOf, chainOf, limitsOf, type SavedLoop } from './limits'
import { prepareRun, wrapUp } from './prepare'
import { Waiting } from './waiting'

/** Carries out what the pure loop decides, for one run. */
export class Run implements RunHandle {
  readonly ended: Promise<RunEnding>
  private announceEnded: (ending: RunEnding) => void = () => {}
  private state: LoopState
  private shift: Shift | null = null
  private mayChangeBranch = false
  private activity = 'Starting'
  private readonly stopping = new AbortController()
  private readonly waiting: Waiting
  /** Gives back the place in the queue, or cancels the alarm, of the step in hand. */
  private release?: () => void
  private stepInHand?: Promise<void>
  private cancelDeadline?: () => void

  constructor(
    private readonly repo: Repo,
    private readonly record: RunRecord,
    readonly settings: RepoSettings,
    private readonly hostEnv: Environment,
    progress: Progress,
  ) {
    this.state = { phase: 'new', limits: limitsOf(settings, record), progress }
    this.waiting = new Waiting(repo)
    this.ended = new Promise((resolve) => (this.announceEnded = resolve))
  }

  /** `mayChangeBranch`: the user asked for this start, and so agrees to the branch that is checked out. */
  start(mayChangeBranch: boolean): void {
    const { repo, record } = this
    const { deadline } = record.request
    this.mayChangeBranch = mayChangeBranch
    repo.run = this
    repo.plan.refresh()
    repo.services.inbox.resolve((item) => item.repoId === repo.id && item.kind === 'held-up')
    repo.services.log.info({ repo: repo.id, runId: record.id }, 'Run started')
    repo.events.send({ type: 'run-started', repoId: repo.id, path: repo.path, maxIterations: record.maxIterations })
    repo.touch()
    if (deadline !== null) this.cancelDeadline = setAlarm(deadline, () => this.dispatch({ type: 'deadline-passed' }))
    this.dispatch({ type: 'started' })
  }

  ask(wish: 'pause' | 'resume' | 'stop'): void {
    if (wish === 'resume' && this.state.phase === 'paused' && this.shift) {
      this.shift.mayChangeBranch = true
      this.repo.services.inbox.resolve((item) => item.repoId === this.repo.id && item.kind === 'held-up')
    }
    this.dispatch({ type: `${wish}-asked` })
  }

  async endedIfEnding(): Promise<unknown> {
    if (this.shift?.judged) await this.stepInHand
    return this.state.phase === 'ended' && this.ended
  }

  tools(): Shift | null {
    return this.shift
  }

  status(): ReturnType<RunHandle['status']> {
    const { phase, progress } = this.state
    const { id, startedAt, maxIterations } = this.record
    const wait = this.waiting.current
    const current = this.shift?.current ?? null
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
    this.tolerate(() => this.repo.services.store.runs.update(this.record.id, { progress: saved }))
    for (const effect of effects) this.perform(effect)
    this.repo.services.changes.send()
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
          if (effect.heldUp !== null) this.repo.raise({ kind: 'held-up', text: effect.heldUp })
        })
      case 'end':
        return void this.end(effect.ending)
    }
  }

  private runStep(job: () => Promise<LoopEvent>): void {
    this.stepInHand = this.repo.queue
      .run(job)
      .catch((error: unknown): LoopEvent => ({ type: 'failed', ending: endingInRepo(this.repo, error) }))
      .then((event) => this.dispatch(event))
  }

  private joinQueue(notBefore: number[]): void {
    const { settings, record } = this
    const fail = (ending: Ending): void => this.dispatch({ type: 'failed', ending })
    this.release = this.repo.services.fleet.enqueue({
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
    const { repo, record } = this
    const { fleet, store } = repo.services
    this.shift = newShift(await openBench(repo, this.settings, this.hostEnv), record, {
      signal: this.stopping.signal,
      mayChangeBranch: this.mayChangeBranch,
      allowance: (agent) => allowanceOf(fleet, store.runs.latest(repo.id) ?? record, this.state.limits, agent),
      show: (activity) => this.show(activity),
    })
    await prepareRun(this.shift)
    return { type: 'prepared' }
  }

  private async iterate(position: number): Promise<LoopEvent> {
    const shift = this.prepared()
    const { used } = this.state.progress
    const choice = chainOf(this.settings)[position] ?? this.settings
    const stillWanted = (): boolean => this.state.progress.wish === 'run'
    try {
      return { type: 'iterated', result: await iterate(shift, { position, choice, used, stillWanted }) }
    } catch (error) {
      return { type: 'failed', ending: endingInRepo(this.repo, error), usedIteration: shift.current !== null }
    } finally {
      shift.current = null
      shift.judged = false
    }
  }

  private async end(cause: Ending): Promise<void> {
    const { repo } = this
    this.cancelDeadline?.()
    this.show('Finishing')
    await repo.queue
      .run(async () => {
        const { shift } = this
        this.shift = null
        if (shift) await wrapUp(shift).finally(() => shift.session.close())
      })
      .catch((error: unknown) => repo.services.log.error({ err: error, repo: repo.id }, 'A run did not close cleanly'))

    const ending = completeEnding(repo, cause, this.state.progress.used)
    this.tolerate(() => recordEnding(repo, this.record.id, ending))
    this.tolerate(() => announceEnding(repo, cause))
    repo.run = null
    this.tolerate(() => repo.plan.refresh())
    repo.say('Run', ending.message, 'plain')
    repo.boardChanges.send()
    repo.touch()
    repo.events.send({ type: 'run-ended', ...ending })
    this.announceEnded(ending)
  }

  private prepared(): Shift {
    if (!this.shift) throw new Error('The run has no sandbox open.')
    return this.shift
  }

  private show(activity: string): void {
    this.activity = activity
    this.repo.services.changes.send()
  }

  private tolerate(save: () => unknown): void {
    try {
      save()
    } catch (error) {
      this.repo.services.log.error({ err: error, repo: this.repo.id }, 'The state of a run could not be saved')
    }
  }
}
