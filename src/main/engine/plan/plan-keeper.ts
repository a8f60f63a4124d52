import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import { Plan, type PlanEdit, Task } from '@shared/model/plan'
import {
  overlayFiles,
  readIfPossible,
  writePlanFiles,
  type Edited,
  type MadeEdit,
  type PlanFiles,
  type Texts,
} from '@main/adapters/plans'
import type { DocumentStore } from '@main/adapters/storage/documents'
import { StoredValue } from '../stored-value'
import { SerialQueue } from '../serial-queue'
import { type PlanChange, runHere } from './jobs'
import { LargeValue } from './large-value'
import { isSame } from './pieces'
import { PlanFollower, type PlanOwner } from './plan-follower'
import { isLarge, runJob } from './plan-worker'

const StoredTexts = z.record(z.string(), z.string().nullable())

/** The plan at the last accepted state, with the user's edits since. */
const AcceptedPlan = z.object({
  plan: Plan.nullable(),
  texts: StoredTexts,
  /** The files that the user has saved through Nightloop since that state. */
  savedByUser: z.array(z.string()),
  /** Each edit that an agent may yet write over: the files that it changed, as they were before it. */
  edits: z.array(StoredTexts),
})
type AcceptedPlan = z.infer<typeof AcceptedPlan>

const UnsentEdits = z.object({ edits: z.array(z.object({ before: Task, after: Task })) })
type UnsentEdits = z.infer<typeof UnsentEdits>

/** Beyond this many, edits are remembered as one. An agent's copy from between two of those is then taken for its own work. */
const MAX_EDITS = 8
const MAX_WRITE_ATTEMPTS = 3

/** Computes the files to write from the files as they are. It must be pure: it runs on the accepted copy too. */
type Compute = (files: PlanFiles, plan: Plan) => Edited
/** What a change makes of the accepted copy. */
type OnAccepted = (plan: Plan, texts: Texts) => Promise<(Pick<Edited, 'texts'> & Partial<Edited>) | null>

/** Keeps the accepted copy of one repository's plan, and the user's edits apart from the agent's. */
export class PlanKeeper extends PlanFollower {
  readonly accepted: LargeValue<AcceptedPlan>
  /** The user's edits to a Beads export, oldest first, that `bd` has not been told of. It runs only in a run's sandbox. */
  readonly unsent: StoredValue<UnsentEdits>
  private readonly writes = new SerialQueue()

  constructor(owner: PlanOwner, documents: DocumentStore) {
    super(owner, documents)
    this.accepted = new LargeValue(documents, `accepted-plan:${owner.id}`, AcceptedPlan, {
      plan: null,
      texts: {},
      savedByUser: [],
      edits: [],
    })
    this.unsent = new StoredValue(documents, `unsent-edits:${owner.id}`, UnsentEdits, { edits: [] })
  }

  /** Runs `work` when none of the user's edits is half applied. */
  betweenEdits<T>(work: () => T | Promise<T>): Promise<T> {
    return this.writes.run(work)
  }

  /**
   * An edit by the user. It is never blamed on the agent and survives a rollback.
   * Null where the tasks are not in files, and so their source made the edit.
   */
  async apply(edit: PlanEdit): Promise<MadeEdit | null> {
    const { source } = this
    if (!source.apply) return (await this.change({ kind: 'edit', edit })) as MadeEdit
    await this.writes.run(async () => {
      await source.apply?.(edit, await this.require())
      await this.refresh()
    })
    return null
  }

  /** As `apply`, for any change to the plan's files. */
  change(change: PlanChange): Promise<Edited> {
    const projectDir = this.owner.projectDir()
    return this.write(
      (plan) => runJob('change', { projectDir, texts: {}, plan, change }, isLarge(plan)),
      (plan, texts) => runJob('changeAccepted', { projectDir, texts, plan, change }, isLarge(plan)),
    )
  }

  /** As `change`, for one that only its caller can compute. That happens on the engine's own thread. */
  edit(compute: Compute): Promise<Edited> {
    const on = (plan: Plan, texts: Texts): Promise<Edited> =>
      Promise.resolve().then(() => compute(overlayFiles(this.files(), texts), plan))
    return this.write(
      (plan) => on(plan, {}),
      (plan, texts) =>
        on(plan, texts).catch((error: unknown) => {
          // The edit is to something that the agent has written since, and shares the fate of that work.
          if (error instanceof NightloopError) return null
          throw error
        }),
    )
  }

  /** As `change`, for whole files, and possible while the plan is missing or broken. `check` may refuse by throwing. */
  save(texts: Texts, check?: (files: PlanFiles) => void): Promise<void> {
    return this.writes.run(async () => {
      await this.refresh()
      check?.(this.files())
      const acceptEdit = await this.prepareAccepted(() => Promise.resolve({ texts }))
      await writePlanFiles(this.owner.projectDir(), texts)
      await acceptEdit()
      await this.refresh()
    })
  }

  /** Takes ticks back on the loop's behalf, which is no edit of the user's. The caller holds `betweenEdits`. */
  async reopen(plan: Plan, ids: string[]): Promise<void> {
    const edit: PlanEdit = { type: 'set-done', ids, done: false }
    const { source } = this
    if (source.apply) await source.apply(edit, plan)
    else {
      const projectDir = this.owner.projectDir()
      const change = { kind: 'edit', edit } as const
      await writePlanFiles(
        projectDir,
        (await runJob('change', { projectDir, texts: {}, plan, change }, isLarge(plan))).texts,
      )
    }
    await this.refresh()
  }

  /** Makes the plan that was last read the accepted one. */
  accept(): void {
    const plan = this.lastRead()
    if (plan !== this.accepted.value.plan || this.accepted.value.savedByUser.length > 0) {
      this.accepted.update({ plan, texts: this.reading.texts, savedByUser: [], edits: [] })
    }
  }

  /** As `accept`, for a plan that is not the one on disk. */
  acceptCopy(plan: Plan, texts: Texts): void {
    this.accepted.update({ plan, texts, savedByUser: [], edits: [] })
    this.expectTasks(plan, plan.tasks)
  }

  /** As `accept`, for some files only. */
  acceptFiles(chosen: (file: string) => boolean): void {
    const { plan, texts } = this.accepted.value
    const kept = Object.fromEntries(Object.entries(texts).filter(([file]) => !chosen(file)))
    const input = plan && { projectDir: this.owner.projectDir(), texts: kept, location: plan, previous: plan.tasks }
    const copy = input && !this.source.apply ? runHere('readCopy', input) : null
    this.accepted.update({ ...(copy && { ...copy, savedByUser: [] }), edits: [] })
  }

  /** Puts the accepted plan back on disk after a rollback, except for the files that the rollback spared. */
  async restoreAccepted(spared: (file: string) => boolean): Promise<void> {
    const { plan, texts, savedByUser } = this.accepted.value
    const files = this.files()
    const differing = Object.entries(texts).filter(
      ([file, text]) => (savedByUser.includes(file) || !spared(file)) && files.read(file) !== text,
    )
    await writePlanFiles(this.owner.projectDir(), Object.fromEntries(differing))
    if (plan) this.remember(plan)
    await this.refresh()
  }

  /** Makes again each of the user's edits that an agent undid by writing back its older copy. Returns the files that it wrote. */
  restoreUserEdits(): Promise<string[]> {
    return this.writes.run(async () => {
      const { plan, texts, edits } = this.accepted.value
      if (!plan || edits.length === 0) return []
      const projectDir = this.owner.projectDir()
      const changed = await runJob('redoEdits', { projectDir, texts, plan, edits }, isLarge(plan))
      // The agent left the plan broken. That is a violation, and the rollback restores the edits.
      if (!changed) return []
      await writePlanFiles(projectDir, changed)
      this.accepted.update({ edits: [] })
      return Object.keys(changed)
    })
  }

  private write(onDisk: (plan: Plan) => Promise<Edited>, onAccepted: OnAccepted): Promise<Edited> {
    return this.writes.run(async () => {
      for (let attempt = 1; ; attempt++) {
        const plan = await this.require()
        if (this.source.apply)
          throw new NightloopError(
            'usage',
            `${plan.file} is not kept in files. Make this change where its tasks are kept.`,
          )
        const { texts } = this.reading
        const edited = await onDisk(plan)
        // Before the write, or the accepted copy would take the edit's own new files for someone else's.
        const acceptEdit = await this.prepareAccepted((copy, copyTexts) =>
          isSame(copy, plan) && isSame(copyTexts, texts) ? Promise.resolve(edited) : onAccepted(copy, copyTexts),
        )
        await this.known.prepare({ tasks: edited.tasks })
        // For a large plan that took seconds, in which an agent may have ticked its task.
        if (isLarge(plan) && !isSame((await this.refresh()).texts, texts)) {
          if (attempt < MAX_WRITE_ATTEMPTS) continue
          throw new NightloopError('conflict', `${plan.file} keeps changing, so the edit was not saved. Try again.`)
        }
        await writePlanFiles(this.owner.projectDir(), edited.texts)
        this.expectTasks(plan, edited.tasks)
        await acceptEdit()
        const { plan: now } = await this.refresh()
        if (now?.format === 'beads') this.noteUnsent(plan.tasks, now.tasks)
        return edited
      }
    })
  }

  /** Does the slow part of making an edit to the accepted copy. Returns the function that then stores it. */
  private async prepareAccepted(onAccepted: OnAccepted): Promise<() => Promise<void>> {
    const basis = this.accepted.value
    const { plan, texts, savedByUser, edits } = basis
    const edited = plan && (await onAccepted(plan, texts))
    if (!plan || !edited || Object.keys(edited.texts).length === 0) return () => Promise.resolve()

    const files = overlayFiles(this.files(), texts)
    const before = Object.fromEntries(Object.keys(edited.texts).map((file) => [file, readIfPossible(files, file)]))
    const [first, second, ...rest] = edits
    const input = {
      projectDir: this.owner.projectDir(),
      texts: { ...texts, ...edited.texts },
      location: { format: plan.format, file: plan.file },
      previous: edited.tasks ?? plan.tasks,
    }
    const copy = this.source.apply ? null : await runJob('readCopy', input, isLarge(plan))
    const change = {
      edits: [...(edits.length < MAX_EDITS ? edits : [{ ...second, ...first }, ...rest]), before],
      ...(copy && { ...copy, savedByUser: [...new Set([...savedByUser, ...Object.keys(edited.texts)])] }),
    }
    await this.accepted.prepare(change)
    return async () => {
      if (basis === this.accepted.value) this.accepted.update(change)
      else await (await this.prepareAccepted(onAccepted))()
    }
  }

  private noteUnsent(earlier: Task[], tasks: Task[]): void {
    const byId = new Map(earlier.map((task) => [task.id, task]))
    const edits = tasks.flatMap((after) => {
      const before = byId.get(after.id)
      return before && !isDeepStrictEqual(before, after) ? [{ before, after }] : []
    })
    this.unsent.update({ edits: [...this.unsent.value.edits, ...edits] })
  }
}
