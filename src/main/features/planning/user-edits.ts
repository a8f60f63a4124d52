import { randomUUID } from 'node:crypto'
import type { CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import type { PlanEdit } from '@shared/model/plan'
import type { Checkout } from '@main/engine'
import type { MadeEdit } from '@main/adapters/plans'

/** Each holds the plan twice over, so a large plan gets a shorter memory. */
const MAX_EDITS = 100
const MAX_REMEMBERED_TASKS = 200_000

/** The user's edits to one repository's plan, and the means to undo them. */
export class UserEdits {
  private readonly made = new Map<string, MadeEdit>()

  constructor(private readonly checkout: Checkout) {}

  async apply(edit: PlanEdit): Promise<CallOutput<'plan.edit'>> {
    const made = await this.checkout.plan.apply(edit)
    if (!made || Object.keys(made.texts).length === 0) return { editId: null, added: [] }

    const earlier = new Set(made.before.tasks.map((task) => task.id))
    const added = made.tasks.map((task) => task.id).filter((id) => !earlier.has(id))
    this.settleRecords(made, added)

    const editId = randomUUID()
    this.made.set(editId, made)
    const room = Math.min(MAX_EDITS, MAX_REMEMBERED_TASKS / made.tasks.length)
    for (const oldest of this.made.keys()) if (this.made.size > room) this.made.delete(oldest)
    return { editId, added }
  }

  async undo(editId: string): Promise<void> {
    const made = this.made.get(editId)
    if (!made) throw new NightloopError('not-found', 'That edit has been undone already, or is too old to undo.')
    await this.checkout.plan.change({ kind: 'undo', made })
    this.made.delete(editId)
  }

  /** A new task inherits nothing from a deleted one with its id, and one ticked or deleted by hand neither asks nor is verified. */
  private settleRecords({ edit, tasks, before }: MadeEdit, added: string[]): void {
    const { project, services } = this.checkout
    const plan = this.checkout.plan.lastRead()
    const records = project.tasks
    const open = new Set(tasks.filter((task) => !task.done).map((task) => task.id))
    const closed = new Set(before.tasks.filter(({ id, done }) => !done && !open.has(id)).map((task) => task.id))
    services.store.transaction(() => {
      for (const id of added) records.forget(plan, id)
      if (edit.type === 'split' && records.get(plan, edit.id).held) {
        for (const id of added) records.update(plan, id, { held: true })
      }
      for (const id of closed) {
        const { parked, verified } = records.get(plan, id)
        if (parked !== null || verified) records.update(plan, id, { parked: null, verified: false })
      }
    })
    project.resolveQuestions([...closed])
  }
}
