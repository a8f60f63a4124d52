import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { NightloopError } from '@shared/errors'
import type { Plan, Task } from '@shared/model/plan'
import {
  diskFiles,
  overlayFiles,
  readPlan,
  recordFiles,
  writePlanFiles,
  type Edited,
  type PlanFiles,
  type Texts,
} from '../../plans'
import type { DocumentStore } from '../../storage/documents'
import { coalesced } from '../channel'
import { Kept } from '../kept'
import { SerialQueue } from '../serial-queue'
import { FolderWatch } from './folder-watch'
import { NO_ACCEPTED_PLAN, type AcceptedPlan } from './ledger'
import { readProjectPlan, type KnownTasks, type PlanReading } from './plan-reading'

/** Long enough for an editor's save, which is several events, to be read once. */
const SETTLE_MS = 80

/** Computes the files to write from the files as they are. It must be pure: it runs on the accepted copy too. */
export type PlanChange<Result = Texts> = (files: PlanFiles, plan: Plan) => Result

interface Owner {
  id: string
  projectDir(): string
  gitDir(): string
  chosenPlan(): string | null
  onChange(): void
}

/** One repository's plan: follows the files, remembers the last good reading, and keeps the user's edits apart from the agent's. */
export class PlanKeeper {
  readonly accepted: Kept<AcceptedPlan>
  private readonly known: Kept<KnownTasks>
  private readonly writes = new SerialQueue()
  private readonly refreshSoon = coalesced(SETTLE_MS, () => this.refresh())
  private readonly watch = new FolderWatch((dir, name) => {
    if (dir !== this.owner.gitDir()) this.refreshSoon()
    else if (name === 'HEAD') this.owner.onChange()
  })
  private latest: PlanReading | null = null
  /** What the latest reading depends on, besides the disk. */
  private readWith: { chosen: string | null; known: KnownTasks } | null = null
  private lastGood: Plan | null = null
  private closed = false

  constructor(
    private readonly owner: Owner,
    documents: DocumentStore,
  ) {
    this.accepted = new Kept(documents.slot(`accepted-plan:${owner.id}`), NO_ACCEPTED_PLAN)
    this.known = new Kept<KnownTasks>(documents.slot(`known-tasks:${owner.id}`), { file: null, tasks: [] })
  }

  get hasBeenRead(): boolean {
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

  /** Runs `work` when none of the user's edits is half applied. */
  betweenEdits<T>(work: () => T | Promise<T>): Promise<T> {
    return this.writes.run(work)
  }

  /** An edit by the user. It is never blamed on the agent and survives a rollback. Returns what was written. */
  async change(change: PlanChange): Promise<Texts> {
    return (await this.edit((files, plan) => ({ texts: change(files, plan), tasks: plan.tasks }))).texts
  }

  /** As `change`, for an edit that says which tasks result, so that a retitled one without an id keeps its own. */
  edit<T extends Edited>(onDisk: PlanChange<T>, onAccepted: PlanChange<Edited> = onDisk): Promise<T> {
    return this.writes.run(async () => {
      const plan = this.require()
      const edited = onDisk(this.files(), plan)
      // Before the write, or the accepted copy would take the edit's own new files for someone else's.
      const accepted = this.editedAccepted(onAccepted)
      await writePlanFiles(this.owner.projectDir(), edited.texts)
      if (accepted) this.acceptEdit(accepted)
      this.known.update({ file: plan.file, tasks: edited.tasks })
      this.refresh()
      return edited
    })
  }

  /** As `change`, for whole files, and possible while the plan is missing or broken. `check` may refuse by throwing. */
  save(texts: Texts, check?: (files: PlanFiles) => void): Promise<void> {
    return this.writes.run(async () => {
      check?.(this.files())
      await writePlanFiles(this.owner.projectDir(), texts)
      this.acceptEdit({ texts })
      this.refresh()
    })
  }

  /** Makes the plan on disk the accepted one. With `only`, just those files of it. */
  accept(only?: (file: string) => boolean): void {
    const plan = this.require()
    if (only) {
      const kept = Object.entries(this.accepted.value.texts).filter(([file]) => !only(file))
      this.acceptTexts(plan, Object.fromEntries(kept), [])
    } else if (plan !== this.accepted.value.plan || this.accepted.value.savedByUser.length > 0) {
      this.accepted.update({ plan, texts: this.reading.texts, savedByUser: [] })
    }
  }

  /** Puts the accepted plan back on disk, after a rollback. */
  async restoreAccepted(): Promise<void> {
    const { plan, texts } = this.accepted.value
    const files = this.files()
    const differing = Object.entries(texts).filter(([file, text]) => files.read(file) !== text)
    await writePlanFiles(this.owner.projectDir(), Object.fromEntries(differing))
    if (plan) this.remember(plan)
    this.refresh()
  }

  close(): void {
    this.closed = true
    this.refreshSoon.cancel()
    this.watch.close()
  }

  private remember(plan: Plan): void {
    if (plan === this.lastGood) return
    this.lastGood = plan
    const known = { file: plan.file, tasks: plan.tasks }
    if (!isDeepStrictEqual(known, this.known.value)) this.known.update(known)
  }

  private editedAccepted(change: PlanChange<Edited>): Edited | null {
    const { plan, texts } = this.accepted.value
    try {
      return plan && change(overlayFiles(this.files(), texts), plan)
    } catch (error) {
      // The edit is to something that the agent has written since, and shares the fate of that work.
      if (error instanceof NightloopError) return null
      throw error
    }
  }

  private acceptEdit({ texts: changed, tasks }: { texts: Texts; tasks?: Task[] }): void {
    const { plan, texts, savedByUser } = this.accepted.value
    if (!plan) return
    this.acceptTexts(plan, { ...texts, ...changed }, [...new Set([...savedByUser, ...Object.keys(changed)])], tasks)
  }

  private acceptTexts(
    plan: Plan,
    texts: Texts,
    savedByUser: string[],
    previous = this.accepted.value.plan?.tasks,
  ): void {
    const copy = recordFiles(overlayFiles(this.files(), texts))
    const result = readPlan(copy.files, plan, previous)
    if ('plan' in result) this.accepted.update({ plan: result.plan, texts: { ...texts, ...copy.texts }, savedByUser })
  }
}
