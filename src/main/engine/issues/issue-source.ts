import { NightloopError } from '@shared/errors'
import { MINUTE_MS } from '@shared/format'
import type { Plan, PlanEdit } from '@shared/model/plan'
import { isOpen } from '@main/adapters/forges'
import type { Checkout } from '../checkout/checkout'
import type { PlanReading } from '../plan/plan-reading'
import type { TaskSource } from '../plan/task-source'
import { planOf } from './issue-tasks'
import { NO_WORK, withFeedbackHandled } from './records'

const RETRY_MS = MINUTE_MS
const NOT_ON_DISK = { candidates: [], branch: null, byBranch: false, texts: {} }

/** The issues as they were last read. A run and the board say when to ask the forge again. */
export class IssueSource implements TaskSource {
  constructor(private readonly checkout: Checkout) {}

  async read(): Promise<PlanReading> {
    const { checkout } = this
    const { issues } = checkout.project
    if (!issues.listing(checkout.settings().issues ?? '')) await issues.sync(checkout, RETRY_MS)
    return this.readNow()
  }

  readNow(): PlanReading {
    const { issues } = this.checkout.project
    const { issues: label, pullRequests } = this.checkout.settings()
    const listing = issues.listing(label ?? '')
    if (listing)
      return { ...NOT_ON_DISK, plan: planOf(listing, (id) => issues.workOn(id), pullRequests), problem: null }
    const message = issues.attempt(label ?? '')?.problem ?? `The issues labelled ${label} have not been read yet.`
    return { ...NOT_ON_DISK, plan: null, problem: { kind: 'invalid', file: null, line: null, message } }
  }

  apply(edit: PlanEdit, plan: Plan): Promise<void> {
    if (edit.type !== 'set-done' && edit.type !== 'reset')
      return Promise.reject(new NightloopError('usage', 'These tasks are issues. Add and change them on the forge.'))
    const { project, services } = this.checkout
    const tasks = plan.tasks.filter(({ id }) => edit.type === 'reset' || edit.ids.includes(id))
    const done = edit.type === 'set-done' && edit.done
    services.store.transaction(() => {
      for (const { id } of tasks.filter((task) => task.done !== done)) this.setDone(id, done)
      if (done) for (const { id } of tasks) project.tasks.update(plan, id, { parked: null })
    })
    if (done) project.resolveQuestions(tasks.map(({ id }) => id))
    return Promise.resolve()
  }

  close(): void {}

  /** Work that is ticked by hand is not pushed: only a judged iteration's tick does that. */
  private setDone(taskId: string, done: boolean): void {
    const { issues } = this.checkout.project
    const work = issues.workOn(taskId)
    if (done) issues.update(taskId, { ...withFeedbackHandled(work), done, doneBy: null })
    else if (work.pull && !isOpen(work.pull)) issues.update(taskId, { ...NO_WORK, round: work.round + 1 })
    else issues.update(taskId, { done, doneBy: null })
  }
}
