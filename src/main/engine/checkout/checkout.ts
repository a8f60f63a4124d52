import { basename } from 'node:path'
import type { RunEnding, RunEvent } from '@shared/model/run'
import { DEFAULT_REPO_SETTINGS, type RepoSettings } from '@shared/model/settings'
import type { ActiveRun, RepoState } from '@shared/model/status'
import { openReader, type GitReader, type RepoLocation } from '@main/adapters/git'
import type { Environment } from '@main/adapters/process/command'
import type { RepoRecord } from '@main/adapters/storage/repos'
import { LiveScreen } from '@main/adapters/terminal/live-screen'
import { renderNote, type Tone } from '@main/adapters/terminal/render-event'
import type { CheckoutEvent } from '@main/rules/checkout-state'
import { Channel } from '../channel'
import { IssueSource } from '../issues/issue-source'
import { PlanKeeper } from '../plan/plan-keeper'
import type { NewItem } from '../project/inbox'
import type { Project } from '../project/project'
import { planKey } from '../project/task-records'
import { SerialQueue } from '../serial-queue'
import type { Services } from '../services'
import { StoredValue } from '../stored-value'
import { CheckoutFacts, NO_FACTS } from './facts'
import { CheckoutHistory } from './history'
import { CheckoutLock } from './lock'
import type { SandboxedCheckout } from './sandboxed'
import { StoredCheckoutState } from './state'

/** What the rest of the engine sees of a run that is going. */
export interface RunHandle {
  readonly settings: RepoSettings
  readonly ended: Promise<RunEnding>
  status(): { state: RepoState; activity: string; run: ActiveRun }
  ask(wish: 'pause' | 'resume' | 'stop'): void
  /** A question is announced at once, while the run that it ends is still tidying up. This waits for such an end. */
  endedIfEnding(): Promise<unknown>
  /** The sandbox that it has open, if any. */
  sandboxed(): SandboxedCheckout | null
  /** Takes effect at once, in every sandbox of the run. */
  allowHost(host: string): Promise<void>
}

/** What makes a checkout a lane of a run. */
export interface LaneRole {
  /** The checkout that the run is in. */
  readonly home: Checkout
  readonly number: number
  /** The tasks that it has been given. With none it picks as any checkout does. */
  taskIds: string[]
}

type Screens = Record<'readable' | 'raw', LiveScreen>

/** One work tree of a project: the folder that the user added, a worktree, or a lane. The API calls the first two repositories. */
export class Checkout {
  readonly state: StoredCheckoutState
  readonly facts: StoredValue<CheckoutFacts>
  /** Its copy of the project's plan. */
  readonly plan: PlanKeeper
  readonly history: CheckoutHistory
  /** Whatever touches the work tree goes through here, so that nothing does while an iteration is under way. */
  readonly queue = new SerialQueue()
  readonly lock = new CheckoutLock()
  readonly events: Channel<RunEvent>
  readonly boardChanges = new Channel()
  readonly screens: Screens
  /** See `lanesOf`. */
  lanes: Checkout[] = []
  reader: GitReader
  run: RunHandle | null = null
  /** The settings of a dead engine's run, while its last iteration is judged. */
  recovering: RepoSettings | null = null
  /** The variables of the command that last started a run here. Never stored, as they may hold keys. */
  commandEnv: Environment | null = null
  /** By lane, with 0 for its own. They outlast the lanes, so that a finished run can still be read. */
  private readonly allScreens = new Map<number, Screens>()
  private stop = new AbortController()

  constructor(
    public record: RepoRecord,
    readonly project: Project,
    readonly services: Services,
    readonly lane: LaneRole | null = null,
  ) {
    const { id } = record
    const { store } = services
    this.reader = openReader(record.location)
    this.state = new StoredCheckoutState(store.documents, id)
    this.facts = new StoredValue(store.documents, `facts:${id}`, CheckoutFacts, NO_FACTS)
    this.history = new CheckoutHistory(store, lane?.home.id ?? id)
    this.events = lane?.home.events ?? new Channel()
    this.screens = this.home.screensOf(lane?.number)
    const issues = new IssueSource(this)
    this.plan = new PlanKeeper(
      {
        id,
        projectDir: () => this.path,
        gitDir: () => this.location.gitDir,
        chosenPlan: () => this.settings().plan,
        otherSource: () => (this.settings().issues === null ? null : issues),
        onChange: () => project.planChanged(this),
        onTasks: (before, plan) => project.followTasks(this, before, plan),
      },
      store.documents,
    )
  }

  get id(): string {
    return this.record.id
  }

  get path(): string {
    return this.record.path
  }

  get name(): string {
    return basename(this.path)
  }

  get location(): RepoLocation {
    return this.record.location
  }

  /** The checkout that its history, questions and refs belong to: itself, unless it is a lane. */
  get home(): Checkout {
    return this.lane?.home ?? this
  }

  /** For a worktree or a lane, the folder that the user added. */
  get parent(): Checkout | null {
    return this.record.parentId === null ? null : this.project.main
  }

  /** Starting and recovering take a while, in which there is no run for Stop to reach. They watch this. */
  get nextStop(): AbortSignal {
    return this.stop.signal
  }

  cancel(): void {
    this.stop.abort()
    this.stop = new AbortController()
  }

  /** A worktree follows its repository's settings until it is given its own. */
  savedSettings(): RepoSettings {
    const inherited = this.parent && { ...this.parent.savedSettings(), worktree: false, schedule: null }
    return { ...(inherited ?? DEFAULT_REPO_SETTINGS), ...this.record.settings }
  }

  /** Those of the run that is going, or else the saved ones. */
  settings(): RepoSettings {
    return this.lane?.home.settings() ?? this.run?.settings ?? this.recovering ?? this.savedSettings()
  }

  screensOf(lane = 0): Screens {
    const screens = this.allScreens.get(lane) ?? { readable: new LiveScreen(), raw: new LiveScreen() }
    this.allScreens.set(lane, screens)
    return screens
  }

  async update(change: Partial<RepoRecord>): Promise<void> {
    this.services.store.repos.update(this.id, change)
    this.record = { ...this.record, ...change }
    if (change.location) this.reader = openReader(change.location)
    await this.plan.refresh()
    this.boardChanges.send()
  }

  /** Applies an event that accepts the work tree, and with it accepts the plan that is on disk. */
  acceptPlanWith(event: CheckoutEvent): Promise<void> {
    return this.plan.betweenEdits(async () => {
      await this.plan.require()
      this.services.store.transaction(() => {
        this.plan.accept()
        this.state.apply(event)
      })
    })
  }

  /** A line of Nightloop's own in the live terminal. */
  say(label: string, text: string, tone: Tone = 'plain'): void {
    this.screens.readable.writeLine(renderNote(label, text, tone, new Date()))
    this.lane?.home.say(label, `Lane ${this.lane.number}: ${text}`, tone)
  }

  /** For whoever is following the run. */
  warn(message: string): void {
    this.say('Note', message, 'bad')
    this.events.send({ type: 'warning', message })
  }

  /** As `warn`, and it waits in the inbox too. */
  report(text: string, iteration: number | null = null): void {
    this.warn(text)
    this.raise({ kind: 'warning', text, iteration })
  }

  raise(item: NewItem): void {
    if (this.lane) return this.lane.home.raise(item)
    const plan = this.plan.shown
    this.services.inbox.raise(
      { id: this.id, name: this.name, planKey: plan ? planKey(plan) : this.settings().plan },
      item,
    )
  }

  close(): void {
    this.cancel()
    this.plan.close()
    for (const lane of this.lanes) lane.close()
    for (const { readable, raw } of this.allScreens.values()) [readable, raw].forEach((screen) => screen.dispose())
  }
}
