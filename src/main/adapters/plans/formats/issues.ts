import { NightloopError } from '@shared/errors'
import type { Plan, Task } from '@shared/model/plan'
import type { Format } from '../format'

function notInFiles(): never {
  throw new NightloopError('usage', 'These tasks are issues. Change them on the forge.')
}

/** A forge's issues have no files: the engine reads them, and nothing in the repository is bookkeeping. */
export const issuesFormat: Format = {
  find: () => [],
  claims: () => false,
  read: notInFiles,
  edit: notInFiles,
  documents: () => [],
  folders: () => [],
  bookkeeping: () => [],
}

/** Any copy of the files, a worktree's or a commit's, has the same issues. */
export function issuesPlan(file: string, tasks: Task[]): Plan {
  return {
    format: 'issues',
    file,
    tasks,
    fields: [],
    documents: [],
    branch: null,
    needsInitializer: false,
    conflictLine: null,
  }
}
