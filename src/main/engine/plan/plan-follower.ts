import { NightloopError } from '@shared/errors'
import type { Plan, Task } from '@shared/model/plan'
import { diskFiles, type PlanFiles } from '@main/adapters/plans'
import type { DocumentStore } from '@main/adapters/storage/documents'
import { coalesced } from '../channel'
import { SerialQueue } from '../serial-queue'
import { DiskSource, type PlanFolder } from './disk-source'
import { LargeValue } from './large-value'
import { isSame } from './pieces'
import { KnownTasks, type PlanReading } from './plan-reading'
import { isLarge } from './plan-worker'
import type { TaskSource } from './task-source'

/** Long enough for an editor's save, which is several events, to be read once. */
const SETTLE_MS = 80

export interface PlanOwner extends PlanFolder {
  id: string
  /** Where the tasks come from, when that is not the project's folder. It is asked at each reading. */
  otherSource?(): TaskSource | null
  onChange(): void
  /** The tasks or the branch differ from those of the last reading, which may have been another engine's. */
  onTasks(before: KnownTasks, plan: Plan): void
}

/** One checkout's tasks as their source has them now. It remembers the last good reading. */
export class PlanFollower {
  protected readonly known: LargeValue<KnownTasks>
  /** For a source that has noticed a change. A reading that fails here fails again for whoever next needs it. */
  readonly refreshSoon = coalesced(SETTLE_MS, () => void (this.closed || this.refresh().catch(() => {})))
  private readonly reads = new SerialQueue()
  private readonly disk: DiskSource
  private latest: PlanReading | null = null
  /** The source's own object for `latest`. */
  private given: PlanReading | null = null
  private lastGood: Plan | null = null
  private closed = false

  constructor(
    protected readonly owner: PlanOwner,
    documents: DocumentStore,
  ) {
    this.known = new LargeValue(documents, `known-tasks:${owner.id}`, KnownTasks, {
      file: null,
      branch: null,
      tasks: [],
    })
    this.disk = new DiskSource(owner, { change: () => this.refreshSoon(), branch: () => owner.onChange() })
  }

  get source(): TaskSource {
    return this.owner.otherSource?.() ?? this.disk
  }

  get hasReading(): boolean {
    return this.latest !== null
  }

  get reading(): PlanReading {
    return this.latest ?? this.take(this.source.readNow(this.known.value))
  }

  /** The plan to show: it stays while its file is broken or half written. */
  get shown(): Plan | null {
    const { plan, problem } = this.reading
    const sameFile = problem?.kind !== 'missing' && problem?.file !== null
    return plan ?? (sameFile ? this.lastGood : null)
  }

  files(): PlanFiles {
    return diskFiles(this.owner.projectDir())
  }

  /** Reads the tasks again if they may have changed. */
  refresh(): Promise<PlanReading> {
    return this.reads.run(async () => {
      for (;;) {
        const known = this.known.value
        const reading = await this.source.read(known)
        if (this.closed) return (this.latest = reading)
        if (reading !== this.given && isLarge(reading.plan)) await this.known.prepare({ tasks: reading.plan?.tasks })
        // Otherwise an edit has been made meanwhile, and this reading is from before it.
        if (known === this.known.value) return this.take(reading)
      }
    })
  }

  private take(given: PlanReading): PlanReading {
    const before = this.latest
    if (before && given === this.given) return before
    const same = (key: 'plan' | 'problem' | 'candidates' | 'byBranch'): boolean => isSame(before?.[key], given[key])
    const samePlan = same('plan')
    const reading = given.plan && before?.plan && samePlan ? { ...given, plan: before.plan } : given
    this.given = given
    this.latest = reading
    if (reading.plan) this.remember(reading.plan)
    if (before && !(samePlan && same('problem') && same('candidates') && same('byBranch'))) this.owner.onChange()
    return reading
  }

  /** The plan as it is now. Throws its problem as a plan error. */
  async require(): Promise<Plan> {
    await this.refresh()
    return this.lastRead()
  }

  /** As `require`, for a caller that follows a reading at once: a large plan is slow to read. */
  lastRead(): Plan {
    const { plan, problem } = this.reading
    if (problem) throw new NightloopError('plan-error', problem.message)
    return plan
  }

  close(): void {
    this.closed = true
    this.refreshSoon.cancel()
    this.disk.close()
    this.owner.otherSource?.()?.close()
  }

  protected remember(plan: Plan): void {
    if (plan === this.lastGood) return
    this.lastGood = plan
    const before = this.known.value
    if (this.expectTasks(plan, plan.tasks)) this.owner.onTasks(before, plan)
  }

  /** The next reading gives its tasks the ids of these. False where that is no news. */
  protected expectTasks({ file, branch }: Plan, tasks: Task[]): boolean {
    if (isSame({ file, branch, tasks }, this.known.value)) return false
    this.known.update({ file, branch, tasks })
    return true
  }
}
