import type { Task, TaskFields } from '@shared/model/plan'
import type { PlanFiles, Texts } from '../files'

export type Field = keyof TaskFields
export type Draft = Partial<TaskFields> & { title: string; done?: boolean }

/** `before: null` is the end of the plan. */
export type Place = { before: string | null } | { after: string }

/** A plan as it was at some moment. */
export interface Snapshot {
  files: PlanFiles
  tasks: Task[]
}

/** Collects changes to one plan in memory. Ids must be those of tasks that it was opened with. */
export interface TaskEditor {
  update(id: string, fields: Partial<TaskFields>): void
  setDone(id: string, done: boolean): void
  /** Only for a task whose id is written in the plan. */
  setId(id: string, next: string): void
  /** Returns the new tasks' ids, where the format writes ids. */
  insert(drafts: Draft[], place: Place): string[]
  /** Adds an open copy after the task, with whatever else the file holds for it. */
  duplicate(id: string, title: string): void
  /** Changes the order in the file, and nothing else. */
  move(ids: string[], place: Place): void
  remove(ids: string[]): void
  /** Puts tasks back where they stood. Those that are gone come back as they were written. */
  putBack(ids: ReadonlySet<string>, earlier: Snapshot): void
  /** The files that changed, in a safe order for writing. */
  texts(): Texts
}
