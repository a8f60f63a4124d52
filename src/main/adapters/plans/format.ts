import { posix } from 'node:path'
import type { Plan, PlanDocument, Task } from '@shared/model/plan'
import type { Snapshot, TaskEditor } from './editing/editor'
import { exists, type PlanFiles } from './files'
import type { MergeContext, Sides } from './merging/sides'
import type { ReadTask } from './task-ids'

export type Reading = Pick<Plan, 'fields'> &
  Partial<Pick<Plan, 'branch' | 'needsInitializer' | 'conflictLine'>> & {
    tasks: ReadTask[]
    /** A parent only sums up its children, and so waits for them. */
    childrenFirst?: boolean
  }

/** One family of plan files. `file` is always the plan file. */
export interface Format {
  /** The plan files of this format that a project has, the likeliest first. */
  find(files: PlanFiles): string[]
  /** Whether a file that the user named is of this format. Nearly always the name alone says so. */
  claims(file: string, files: PlanFiles): boolean
  /** Where a project has a plan for each feature: whether this one belongs to a branch, given without its folders. */
  isFor?: (file: string, branch: string) => boolean
  read(files: PlanFiles, file: string): Reading
  /** `tasks` are those that `read` gives for the same files, with their ids. */
  edit(files: PlanFiles, file: string, tasks: Task[]): TaskEditor
  /** The plan file, where both sides changed it. Only `base` can be null. Without this, it merges by line. */
  merge?(file: string, sides: Sides<Snapshot | null>, context: MergeContext): string
  /** A task's own file, where both sides changed it and it is neither JSON nor prose. */
  mergeSpec?(texts: Sides<string>, onClash: (field: string) => void): string
  /** The plan "file" is a folder, with a file for each task. */
  isFolder?: boolean
  /** The documents that go with the plan, including those that could be created. */
  documents(files: PlanFiles, file: string): PlanDocument[]
  /** Folders that are part of the plan, whatever they hold. */
  folders(file: string): string[]
  /** Files and folders, besides the plan, its specs, steering and logs, whose changes are not work. */
  bookkeeping(file: string): string[]
  /** What `init` writes. `promptFor` gives the text of a prompt file for a plan and its log. */
  startingFiles?(promptFor: (planFile: string, logFile: string) => string): Record<string, string>
}

/** The first of these files that exists, or else the first as one to create. */
export function documentAt(files: PlanFiles, role: PlanDocument['role'], ...candidates: string[]): PlanDocument {
  const found = candidates.find((file) => exists(files, file))
  return { role, file: found ?? candidates[0] ?? '', exists: found !== undefined }
}

export function markdownIn(files: PlanFiles, role: PlanDocument['role'], dir: string): PlanDocument[] {
  return files
    .list(dir)
    .filter((name) => name.endsWith('.md'))
    .map((name) => ({ role, file: posix.join(dir, name), exists: true }))
}

/** What goes with another tool's plan: its requirements, its design documents, and the project's prompt if it has one. */
export function toolDocuments(files: PlanFiles, file: string, prds: string[], folders: string[]): PlanDocument[] {
  const all = [
    documentAt(files, 'prd', ...prds),
    ...[...folders, beside(file, 'specs')].flatMap((folder) => markdownIn(files, 'spec', folder)),
    documentAt(files, 'prompt', 'PROMPT.md'),
  ]
  return all.filter((doc, index) => doc.file !== file && all.findIndex((other) => other.file === doc.file) === index)
}

export function beside(file: string, ...path: string[]): string {
  return posix.join(posix.dirname(file), ...path)
}

/** The folder that a plan is about: its own, or the one above when it sits in `home`. */
export function rootOf(file: string, home: string): string {
  const dir = posix.dirname(file)
  return posix.basename(dir) === home ? posix.dirname(dir) : dir
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}
