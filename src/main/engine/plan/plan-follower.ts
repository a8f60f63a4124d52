import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { NightloopError } from '@shared/errors'
import type { Plan, Task } from '@shared/model/plan'
import { branchAt } from '@main/adapters/git'
import { diskFiles, type PlanFiles } from '@main/adapters/plans'
import type { DocumentStore } from '@main/adapters/storage/documents'
import { coalesced } from '../channel'
import { StoredValue } from '../stored-value'
import { FolderWatch } from './folder-watch'
import { KnownTasks, readProjectPlan, type PlanReading } from './plan-reading'

/** Long enough for an editor's save, which is several events, to be read once. */
const SETTLE_MS = 80

export interface PlanOwner {
  id: string
  projectDir(): string
  gitDir(): string
  chosenPlan(): string | null
  onChange(): void
  /** The tasks or the branch differ from those of the last reading, which may have been another engine's. */
  onTasks(before: KnownTasks, plan: Plan): void
}

/** One repository's plan as it is on disk: follows its files, and remembers the last good reading. */
export class PlanFollower {
  private readonly known: StoredValue<KnownTasks>
  private readonly refreshSoon = coalesced(SETTLE_MS, () => this.read())
  private readonly watch = new FolderWatch((dir, name) => {
    if (dir !== this.owner.gitDir()) this.refreshSoon()
    else if (name === 'HEAD') {
      this.owner.onChange()
      if (this.latest && this.latest.candidates.length > 1) this.refreshSoon()
    }
  })
  private latest: PlanReading | null = null
  /** What the latest reading depends on, besides the disk. */
  private readWith: { chosen: string | null; known: KnownTasks } | null = null
  private lastGood: Plan | null = null
  private closed = false

  constructor(
    protected readonly owner: PlanOwner,
    documents: DocumentStore,
  ) {
    this.known = new StoredValue(documents, `known-tasks:${owner.id}`, KnownTasks, {
      file: null,
      branch: null,
      tasks: [],
    })
  }

  get hasReading(): boolean {
    return this.latest !== null
  }

  get reading(): PlanReading {
    return this.latest ?? this.read()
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

  /** Reads the plan again if any of its files has changed. */
  refresh(): Promise<PlanReading> {
    return Promise.resolve().then(() => this.read())
  }

  private read(): PlanReading {
    const before = this.latest
    const projectDir = this.owner.projectDir()
    const chosen = this.owner.chosenPlan()
    const watched = before?.disk.folders ?? new Set<string>()
    // Watching begins before the reading, so that no write falls between the two.
    if (!this.closed) this.watch.set([this.owner.gitDir(), ...[...watched].map((dir) => join(projectDir, dir))])
    const sameBranch = !before || before.candidates.length < 2 || before.branch === branchAt(projectDir)
    const sameRequest = before?.disk.projectDir === projectDir && this.readWith?.chosen === chosen && sameBranch
    if (sameRequest && before.plan && this.readWith?.known === this.known.value && before.disk.isCurrent())
      return before

    const reading = readProjectPlan(projectDir, chosen, this.known.value, before?.disk)
    if (!this.closed && [...reading.disk.folders].some((dir) => !watched.has(dir))) this.refreshSoon()

    const same = (key: 'plan' | 'problem' | 'candidates' | 'byBranch'): boolean =>
      isDeepStrictEqual(before?.[key], reading[key])
    if (reading.plan && before?.plan && same('plan')) reading.plan = before.plan
    this.latest = reading
    if (reading.plan) this.remember(reading.plan)
    this.readWith = { chosen, known: this.known.value }
    if (before && !(same('plan') && same('problem') && same('candidates') && same('byBranch'))) this.owner.onChange()
    return reading
  }

  /** The plan as it is on disk now. Throws its problem as a plan error. */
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
    this.watch.close()
  }

  protected remember(plan: Plan): void {
    if (plan === this.lastGood) return
    this.lastGood = plan
    const before = this.known.value
    if (this.expectTasks(plan, plan.tasks)) this.owner.onTasks(before, plan)
  }

  /** The next reading gives its tasks the ids of these. False where that is no news. */
  protected expectTasks({ file, branch }: Plan, tasks: Task[]): boolean {
    if (isDeepStrictEqual({ file, branch, tasks }, this.known.value)) return false
    this.known.update({ file, branch, tasks })
    return true
  }
}
