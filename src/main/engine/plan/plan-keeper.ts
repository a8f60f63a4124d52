import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import { Plan, Task } from '@shared/model/plan'
import {
  mergePlans,
  overlayFiles,
  readIfPossible,
  readPlan,
  recordFiles,
  writePlanFiles,
  type Edited,
  type PlanFiles,
  type Texts,
} from '@main/adapters/plans'
import type { DocumentStore } from '@main/adapters/storage/documents'
import { StoredValue } from '../stored-value'
import { SerialQueue } from '../serial-queue'
import { PlanFollower, type PlanOwner } from './plan-follower'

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

/** Computes the files to write from the files as they are. It must be pure: it runs on the accepted copy too. */
export type PlanChange<Result = Texts> = (files: PlanFiles, plan: Plan) => Result

/** Keeps the accepted copy of one repository's plan, and the user's edits apart from the agent's. */
export class PlanKeeper extends PlanFollower {
  readonly accepted: StoredValue<AcceptedPlan>
  /** The user's edits to a Beads export, oldest first, that `bd` has not been told of. It runs only in a run's sandbox. */
  readonly unsent: StoredValue<UnsentEdits>
  private readonly writes = new SerialQueue()

  constructor(owner: PlanOwner, documents: DocumentStore) {
    super(owner, documents)
    this.accepted = new StoredValue(documents, `accepted-plan:${owner.id}`, AcceptedPlan, {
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

  /** An edit by the user. It is never blamed on the agent and survives a rollback. Returns what was written. */
  async change(change: PlanChange): Promise<Texts> {
    return (await this.edit((files, plan) => ({ texts: change(files, plan), tasks: plan.tasks }))).texts
  }

  /** As `change`, for an edit that says which tasks result, so that a retitled one without an id keeps its own. */
  edit<T extends Edited>(onDisk: PlanChange<T>, onAccepted: PlanChange<Edited> = onDisk): Promise<T> {
    return this.writes.run(async () => {
      const plan = await this.require()
      const edited = onDisk(this.files(), plan)
      // Before the write, or the accepted copy would take the edit's own new files for someone else's.
      const accepted = this.editedAccepted(onAccepted)
      const before = accepted && this.acceptedTextsOf(accepted.texts)
      await writePlanFiles(this.owner.projectDir(), edited.texts)
      if (accepted && before) this.acceptEdit(accepted, before)
      this.expectTasks(plan, edited.tasks)
      const { plan: now } = await this.refresh()
      if (now?.format === 'beads') this.noteUnsent(plan.tasks, now.tasks)
      return edited
    })
  }

  /** As `change`, for whole files, and possible while the plan is missing or broken. `check` may refuse by throwing. */
  save(texts: Texts, check?: (files: PlanFiles) => void): Promise<void> {
    return this.writes.run(async () => {
      await this.refresh()
      check?.(this.files())
      const before = this.acceptedTextsOf(texts)
      await writePlanFiles(this.owner.projectDir(), texts)
      this.acceptEdit({ texts }, before)
      await this.refresh()
    })
  }

  /** Makes the plan that was last read the accepted one. */
  accept(): void {
    const plan = this.lastRead()
    if (plan !== this.accepted.value.plan || this.accepted.value.savedByUser.length > 0) {
      this.accepted.update({ plan, texts: this.reading.texts, savedByUser: [], edits: [] })
    }
  }

  /** As `accept`, for some files only. */
  acceptFiles(chosen: (file: string) => boolean): void {
    const { plan, texts } = this.accepted.value
    if (plan) this.acceptTexts(plan, Object.fromEntries(Object.entries(texts).filter(([file]) => !chosen(file))), [])
    this.accepted.update({ edits: [] })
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
      const disk = this.files()
      const versions = edits.reduceRight<Texts[]>((later, before) => [{ ...later[0], ...before }, ...later], [texts])
      let merged: Texts = {}
      try {
        for (const [index, version] of versions.slice(0, -1).entries()) {
          const sides = {
            base: overlayFiles(disk, version),
            ours: overlayFiles(disk, merged),
            theirs: overlayFiles(disk, versions[index + 1] ?? texts),
          }
          merged = { ...merged, ...mergePlans(plan, sides, plan.tasks).texts }
        }
      } catch (error) {
        // The agent left the plan broken. That is a violation, and the rollback restores the edits.
        if (error instanceof NightloopError) return []
        throw error
      }
      const changed = Object.entries(merged).filter(([file, text]) => disk.read(file) !== text)
      await writePlanFiles(this.owner.projectDir(), Object.fromEntries(changed))
      this.accepted.update({ edits: [] })
      return changed.map(([file]) => file)
    })
  }

  private noteUnsent(earlier: Task[], tasks: Task[]): void {
    const byId = new Map(earlier.map((task) => [task.id, task]))
    const edits = tasks.flatMap((after) => {
      const before = byId.get(after.id)
      return before && !isDeepStrictEqual(before, after) ? [{ before, after }] : []
    })
    this.unsent.update({ edits: [...this.unsent.value.edits, ...edits] })
  }

  private acceptedTextsOf(changed: Texts): Texts {
    const files = overlayFiles(this.files(), this.accepted.value.texts)
    return Object.fromEntries(Object.keys(changed).map((file) => [file, readIfPossible(files, file)]))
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

  private acceptEdit({ texts: changed, tasks }: { texts: Texts; tasks?: Task[] }, before: Texts): void {
    const { plan, texts, savedByUser, edits } = this.accepted.value
    if (!plan || Object.keys(changed).length === 0) return
    const [first, second, ...rest] = edits
    this.accepted.update({
      edits: [...(edits.length < MAX_EDITS ? edits : [{ ...second, ...first }, ...rest]), before],
    })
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
