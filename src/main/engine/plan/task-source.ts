import type { Plan, PlanEdit } from '@shared/model/plan'
import type { KnownTasks, PlanReading } from './plan-reading'

/** Where a checkout's tasks come from: the plan in its folder, or something else, such as an issue tracker. */
export interface TaskSource {
  /**
   * The tasks as they are now. A source that cannot be read resolves to a reading with a problem.
   * Returning the last reading itself says that nothing has changed. Calls never overlap.
   */
  read(known: KnownTasks): Promise<PlanReading>
  /** For a screen that cannot wait for the first `read`. A remote source gives what it last saw. */
  readNow(known: KnownTasks): PlanReading
  /**
   * Only for a source that is not files, and takes over every edit: the user's, and the ticks that the loop takes back.
   * It throws a usage error for one that it cannot make. The tasks are read again afterwards.
   */
  apply?(edit: PlanEdit, plan: Plan): Promise<void>
  close(): void
}
