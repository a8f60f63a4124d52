import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { NightloopError } from '@shared/errors'
import type { Plan, PlanLocation, Task } from '@shared/model/plan'
import { version } from '../../../../package.json'
import { diskFiles, type PlanFiles } from '@main/adapters/plans'
import type { DocumentStore, Slot } from '@main/adapters/storage/documents'
import { coalesced } from '../channel'
import { StoredValue } from '../stored-value'
import { DiskView, type DiskProof } from './disk-view'
import { FolderWatch } from './folder-watch'
import { readProjectPlan, type KnownTasks, type PlanReading } from './plan-reading'

/** Long enough for an editor's save, which is several events, to be read once. */
const SETTLE_MS = 80

export interface PlanOwner {
  id: string
  projectDir(): string
  gitDir(): string
  chosenPlan(): string | null
  onChange(): void
}

/** The reading with which an engine closed. It is only a shortcut for the next launch, and may be lost. */
interface LastReading {
  /** Another version's is not used, so this shape needs no migration. */
  version: string
  chosen: string | null
  plan: Plan
  candidates: PlanLocation[]
  proof: DiskProof
}

/** One repository's plan as it is on disk: follows its files, and remembers the last good reading. */
export class PlanFollower {
  private readonly known: StoredValue<KnownTasks>
  private readonly lastReading: Slot<LastReading>
  private readonly refreshSoon = coalesced(SETTLE_MS, () => this.refresh())
  private readonly watch = new FolderWatch((dir, name) => {
    if (dir !== this.owner.gitDir()) this.refreshSoon()
    else if (name === 'HEAD') this.owner.onChange()
  })
  private latest: PlanReading | null = null
  /** What the latest reading depends on, besides the disk. Null for one that was recalled. */
  private readWith: { chosen: string | null; known: KnownTasks } | null = null
  private lastGood: Plan | null = null
  private closed = false

  constructor(
    protected readonly owner: PlanOwner,
    documents: DocumentStore,
  ) {
    this.known = new StoredValue<KnownTasks>(documents.slot(`known-tasks:${owner.id}`), { file: null, tasks: [] })
    this.lastReading = documents.slot(`last-reading:${owner.id}`)
  }

  get hasReading(): boolean {
    return this.latest !== null
  }

  get reading(): PlanReading {
    return this.latest ?? this.refresh()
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

  /**
   * Shows the last engine's reading, if its files are untouched, at a fraction of the cost of a new one.
   * A `refresh` must follow: nothing is watched until then, and another build may read the files otherwise.
   */
  recall(): boolean {
    const last = this.latest ? null : this.lastReading.load()
    const disk = new DiskView(this.owner.projectDir())
    if (last?.version !== version || last.chosen !== this.owner.chosenPlan() || !disk.confirms(last.proof)) return false
    this.latest = { plan: last.plan, problem: null, candidates: last.candidates, texts: {}, disk }
    this.lastGood = last.plan
    return true
  }

  /** For the next engine to `recall`. */
  leaveReading(): void {
    const { plan, candidates = [], disk } = this.latest ?? {}
    const proof = disk?.proof()
    if (!plan || !proof || !this.readWith) return
    const last = { version, chosen: this.readWith.chosen, plan, candidates, proof }
    if (!isDeepStrictEqual(last, this.lastReading.load())) this.lastReading.save(last)
  }

  refresh(): PlanReading {
    const before = this.latest
    const projectDir = this.owner.projectDir()
    const chosen = this.owner.chosenPlan()
    const watched = before?.disk.folders ?? new Set<string>()
    // Watching begins before the reading, so that no write falls between the two.
    if (!this.closed) this.watch.set([this.owner.gitDir(), ...[...watched].map((dir) => join(projectDir, dir))])
    const sameRequest = before?.disk.projectDir === projectDir && this.readWith?.chosen === chosen
    if (sameRequest && before.plan && this.readWith?.known === this.known.value && before.disk.isCurrent())
      return before

    const reading = readProjectPlan(projectDir, chosen, this.known.value, before?.disk)
    if (!this.closed && [...reading.disk.folders].some((dir) => !watched.has(dir))) this.refreshSoon()

    const same = (key: 'plan' | 'problem' | 'candidates'): boolean => isDeepStrictEqual(before?.[key], reading[key])
    if (reading.plan && before?.plan && same('plan')) reading.plan = before.plan
    this.latest = reading
    if (reading.plan) this.remember(reading.plan)
    this.readWith = { chosen, known: this.known.value }
    if (before && !(same('plan') && same('problem') && same('candidates'))) this.owner.onChange()
    return reading
  }

  /** The plan as it is on disk now. Throws its problem as a plan error. */
  require(): Plan {
    this.refresh()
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
    this.expectTasks(plan.file, plan.tasks)
  }

  /** The next reading gives its tasks the ids of these. */
  protected expectTasks(file: string, tasks: Task[]): void {
    if (!isDeepStrictEqual({ file, tasks }, this.known.value)) this.known.update({ file, tasks })
  }
}
