import { posix } from 'node:path'
import { parseDocument } from 'yaml'
import { PlanFault } from '../fault'
import { exists, type PlanFiles, readIfPossible, readRequired } from '../files'
import { beside } from '../format'
import { meansDone, priorityIn } from '../json/vocabulary'
import { type ReadTask, readTask } from '../task-ids'
import { textOf } from '../yaml/mapping'
import { TaskFile } from './task-file'

/** `task-12 - Title.md` or `back-3.01 - Title.md`. Others, such as a readme, are not tasks. */
export const TASK_NAME = /^([a-z][\w-]*?-\d+(?:\.\d+)*)(?:[ -].*)?\.md$/i

export interface Backlog {
  /** In the board's order: by ordinal, then by id. */
  entries: { file: TaskFile; task: ReadTask }[]
  statuses: { open: string; done: string }
  /** Those of completed and archived tasks, which a new task must not take. */
  retiredIds: string[]
}

/** Backlog.md ignores case and leading zeros in ids. */
export const idKey = (id: string): string => id.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, '')

function statusesOf(files: PlanFiles, folder: string): Backlog['statuses'] {
  const config = parseDocument(readIfPossible(files, beside(folder, 'config.yml')) ?? '')
  const { statuses, default_status } = ((config.errors.length === 0 && config.toJS()) || {}) as Record<string, unknown>
  const listed = Array.isArray(statuses) ? statuses.map(textOf) : []
  return {
    open: textOf(default_status) || (listed[0] ?? 'To Do'),
    done: listed.find(meansDone) ?? listed.at(-1) ?? 'Done',
  }
}

export function ordinalOf(file: TaskFile): number | null {
  const ordinal = file.get('ordinal')
  return typeof ordinal === 'number' ? ordinal : null
}

export function readBacklog(files: PlanFiles, folder: string): Backlog {
  const names = files.list(folder).filter((name) => TASK_NAME.test(name))
  if (names.length === 0 && !exists(files, folder) && !exists(files, beside(folder, 'config.yml'))) {
    throw new PlanFault('missing', folder, null, 'does not exist. Restore it, or choose another plan.')
  }
  const statuses = statusesOf(files, folder)
  const retiredIds = ['completed', 'archive/tasks']
    .flatMap((name) => files.list(beside(folder, name)))
    .flatMap((name) => TASK_NAME.exec(name)?.[1] ?? [])

  const byNumber = new Intl.Collator('en', { numeric: true })
  const read = names
    // A listing may be older than the files, as when the plan is read from a saved copy.
    .filter((name) => files.read(posix.join(folder, name)) !== null)
    .map((name) => {
      const file = new TaskFile(posix.join(folder, name), readRequired(files, posix.join(folder, name)))
      return {
        file,
        id: file.text('id') || (TASK_NAME.exec(name)?.[1] ?? ''),
        ordinal: ordinalOf(file) ?? Number.MAX_VALUE,
      }
    })
    .sort((a, b) => a.ordinal - b.ordinal || byNumber.compare(a.id, b.id))
  const ids = new Map(read.map(({ id }) => [idKey(id), id]))
  const retired = new Set(retiredIds.map(idKey).filter((key) => !ids.has(key)))

  const entries = read.map(({ file, id }) => {
    const status = file.text('status')
    const parent = ids.get(idKey(file.text('parent_task_id')))
    const dependencies = file.list('dependencies').filter((other) => !retired.has(idKey(other)))
    const task = readTask({
      id,
      title: file.text('title') || id,
      description: file.description,
      criteria: file.criteria,
      priority: priorityIn(file.text('priority')),
      dependsOn: dependencies.map((other) => ids.get(idKey(other)) ?? other),
      done: meansDone(status) || status.toLowerCase() === statuses.done.toLowerCase(),
      optional: /^(draft|cancel+ed|won.?t ?(do|fix))$/i.test(status),
      section: file.text('milestone') || null,
      parent: parent === id ? null : (parent ?? null),
      specFile: file.file,
      line: 1,
    })
    return { file, task }
  })
  return { entries, statuses, retiredIds }
}
