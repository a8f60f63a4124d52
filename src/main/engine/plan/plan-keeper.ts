import { NightloopError } from '@shared/errors'
import type { Plan, Task } from '@shared/model/plan'
import {
  overlayFiles,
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
import { NO_ACCEPTED_PLAN, type AcceptedPlan } from '../checkout/ledger'
import { PlanFollower, type PlanOwner } from './plan-follower'

/** Computes the files to write from the files as they are. It must be pure: it runs on the accepted copy too. */
export type PlanChange<Result = Texts> = (files: PlanFiles, plan: Plan) => Result

/** Keeps the accepted copy of one repository's plan, and the user's edits apart from the agent's. */
export class PlanKeeper extends PlanFollower {
  readonly accepted: StoredValue<AcceptedPlan>
  private readonly writes = new SerialQueue()

  constructor(owner: PlanOwner, documents: DocumentStore) {
    super(owner, documents)
    this.accepted = new StoredValue(documents.slot(`accepted-plan:${owner.id}`), NO_ACCEPTED_PLAN)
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
      this.expectTasks(plan.file, edited.tasks)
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
