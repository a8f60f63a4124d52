import type { Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import type { GlobalSettings } from '@shared/model/settings'
import type { Workspace } from '../git'
import type { Store } from '../storage/store'

/** What history and review need from the engine. */
export interface ReviewHost {
  store: Store
  /** The data folder. */
  home: string
  settings(): GlobalSettings
  /** Holds a folder per iteration, named by its number, with the transcript and `PROMPT_FILE`. */
  iterationsDir(repoId: string): string
  /** The last plan that could be read. */
  plan(repoId: string): Plan | null
  isRunning(repoId: string): boolean
  /** Tells the views that the repository's history has changed. */
  changed(repoId: string): void
  /** Runs when no agent is at work in the checkout. What it changes counts as the user's own. */
  betweenIterations<T>(repoId: string, work: (checkout: QuietCheckout) => Promise<T>): Promise<T>
  forget(repoId: string): Promise<void>
}

export interface QuietCheckout {
  workspace: Workspace
  /** With the plan's files, even where they are ignored. */
  snapshot(ref: string): Promise<Snapshot>
  /** Unticks those of the tasks that the plan still has and returns them. Each gets fresh attempts, and the note. */
  reopen(taskIds: string[], note: string | null): Promise<string[]>
}
