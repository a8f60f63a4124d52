import { basename } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import type { RunEnding, RunEvent } from '@shared/model/run'
import { DEFAULT_REPO_SETTINGS, type RepoSettings } from '@shared/model/settings'
import type { ActiveRun, RepoState } from '@shared/model/status'
import { openReader, type GitReader, type Workspace } from '@main/adapters/git'
import type { Environment } from '@main/adapters/process/command'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import type { RepoRecord } from '@main/adapters/storage/repos'
import { LiveScreen } from '@main/adapters/terminal/live-screen'
import { renderNote, type Tone } from '@main/adapters/terminal/render-event'
import { Channel } from '../channel'
import type { NewItem } from '../project/inbox'
import { StoredValue } from '../stored-value'
import { SerialQueue } from '../serial-queue'
import type { Services } from '../services'
import { BLANK_LEDGER, type Ledger } from './ledger'
import { PlanKeeper } from '../plan/plan-keeper'
import { TaskRecords } from '../project/task-records'

/** What the rest of the engine sees of a run that is going. */
export interface RunHandle {
  readonly settings: RepoSettings
  readonly ended: Promise<RunEnding>
  status(): { state: RepoState; activity: string; run: ActiveRun }
  ask(wish: 'pause' | 'resume' | 'stop'): void
  /** A question is announced at once, while the run that it ends is still tidying up. This waits for such an end. */
  endedIfEnding(): Promise<unknown>
  /** The sandbox that it has open, if any, with git inside it. */
  tools(): { session: SandboxSession; workspace: Workspace; hostEnv: Environment } | null
}

/** One checkout with one plan: a registered repository, or a worktree of one. */
export class Checkout {
  readonly ledger: StoredValue<Ledger>
  readonly plan: PlanKeeper
  readonly tasks: TaskRecords
  /** Whatever touches the checkout goes through here, so that nothing does while an iteration is under way. */
  readonly queue = new SerialQueue()
  readonly events = new Channel<RunEvent>()
  readonly boardChanges = new Channel()
  readonly screens = { readable: new LiveScreen(), raw: new LiveScreen() }
  reader: GitReader
  run: RunHandle | null = null
  /** The settings of a dead engine's run, while its last iteration is judged. */
  recovering: RepoSettings | null = null
  /** The variables of the command that last started a run here. Never stored, as they may hold keys. */
  commandEnv: Environment | null = null
  /** The snapshot with which the last iteration ended. The next one can begin from it if it follows at once. */
  lastLook: { snapshot: Snapshot; at: number } | null = null
  revision = 0
  private stop = new AbortController()

  constructor(
    public record: RepoRecord,
    readonly services: Services,
    readonly parent: Checkout | null,
  ) {
    const { id } = record
    const boardChanged = (): void => {
      this.boardChanges.send()
      services.changes.send()
    }
    this.reader = openReader(record.location)
    this.ledger = new StoredValue(services.store.documents.slot(`ledger:${id}`), BLANK_LEDGER)
    this.tasks = new TaskRecords(id, services.store.tasks, boardChanged)
    this.plan = new PlanKeeper(
      {
        id,
        projectDir: () => this.path,
        gitDir: () => this.record.location.gitDir,
        chosenPlan: () => this.settings().plan,
        onChange: boardChanged,
      },
      services.store.documents,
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
    return this.run?.settings ?? this.recovering ?? this.savedSettings()
  }

  update(change: Partial<RepoRecord>): void {
    this.services.store.repos.update(this.id, change)
    this.record = { ...this.record, ...change }
    if (change.location) this.reader = openReader(change.location)
    this.plan.refresh()
    this.boardChanges.send()
    this.touch()
  }

  /** Call after changing its history or settings. */
  touch(): void {
    this.revision++
    this.services.night.recount()
    this.services.changes.send()
  }

  /** A line of Nightloop's own in the live terminal. */
  say(label: string, text: string, tone: Tone = 'plain'): void {
    this.screens.readable.writeLine(renderNote(label, text, tone, new Date()))
  }

  warn(message: string): void {
    this.say('Note', message, 'bad')
    this.events.send({ type: 'warning', message })
  }

  raise(item: NewItem): void {
    const planFile = this.plan.shown?.file ?? this.settings().plan
    this.services.inbox.raise({ id: this.id, name: this.name, planFile }, item)
  }

  close(): void {
    this.cancel()
    this.plan.close()
    this.screens.readable.dispose()
    this.screens.raw.dispose()
  }
}
