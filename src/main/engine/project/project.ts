import type { InboxItem } from '@shared/model/inbox'
import type { Plan } from '@shared/model/plan'
import type { RepoRecord } from '@main/adapters/storage/repos'
import { successorsOf } from '@main/rules/successors'
import { Checkout } from '../checkout/checkout'
import { IssueTracker } from '../issues/tracker'
import type { KnownTasks } from '../plan/plan-reading'
import { SerialQueue } from '../serial-queue'
import type { Services } from '../services'
import { isQuestion } from './inbox'
import { noticeMergedTasks } from './merged-tasks'
import { Steering } from './steering'
import { BLANK_RECORD, planKey, TaskRecords } from './task-records'

/** A registered repository. It owns the tasks and the user's decisions, and has any number of checkouts to work in. */
export class Project {
  readonly id: string
  /** The folder that the user added. Its files are the project's plan. */
  readonly main: Checkout
  readonly tasks: TaskRecords
  readonly steering: Steering
  readonly issues: IssueTracker
  readonly restoringRefs = new SerialQueue()
  worktrees: Checkout[] = []
  /** Grows whenever its history, settings or commits change, so that views know to fetch again. */
  revision = 0

  constructor(
    record: RepoRecord,
    private readonly services: Services,
  ) {
    this.id = record.id
    this.tasks = new TaskRecords(record.id, services.store)
    this.steering = new Steering(services.store.documents, record.id, () => this.checkouts)
    this.issues = new IssueTracker(this, services)
    this.main = new Checkout(record, this, services)
  }

  get checkouts(): Checkout[] {
    return [this.main, ...this.worktrees]
  }

  owns({ repoId }: InboxItem): boolean {
    return this.checkouts.some(({ id }) => id === repoId)
  }

  /** Closes the open questions about these tasks. Null stands for work that has no task. */
  resolveQuestions(taskIds: (string | null)[]): void {
    const ids = new Set(taskIds)
    this.services.inbox.resolve((item) => this.owns(item) && isQuestion(item) && ids.has(item.taskId))
  }

  /** For a change to commits or refs, which the store cannot announce. */
  gitChanged(): void {
    this.revision++
    this.services.changes.send()
  }

  planChanged(checkout: Checkout): void {
    checkout.boardChanges.send()
    this.services.changes.send()
    if (checkout === this.main) void noticeMergedTasks(this)
  }

  /** Keeps the user's decisions with their tasks when the plan names another branch, or a task is reworded. */
  followTasks(checkout: Checkout, before: KnownTasks, plan: Plan): void {
    if (before.file !== plan.file) return
    const earlier = { file: plan.file, branch: before.branch }
    const records = this.tasks.all(earlier)
    if (records.size === 0) return

    const moves = new Map<string, string[]>()
    if (before.branch !== plan.branch) {
      const titles = new Map(before.tasks.map(({ id, title }) => [id, title]))
      for (const { id, title } of plan.tasks) if (records.has(id) && titles.get(id) === title) moves.set(id, [id])
    } else {
      const decided = [...records].flatMap(([id, { held, parked, notes }]) =>
        held || parked !== null || notes.length > 0 ? id : [],
      )
      if (decided.length > 0)
        for (const move of successorsOf(new Set(decided), before.tasks, plan.tasks)) moves.set(...move)
    }
    this.services.store.transaction(() => {
      for (const [id, heirs] of moves) {
        const record = records.get(id) ?? BLANK_RECORD
        for (const heir of heirs) {
          const own = this.tasks.get(plan, heir)
          this.tasks.update(plan, heir, own === BLANK_RECORD ? record : { held: own.held || record.held })
        }
        this.services.inbox.move(
          (item) => item.repoId === checkout.home.id && item.taskId === id,
          { taskId: heirs[0] ?? id },
          planKey(plan),
        )
      }
    })
  }
}
