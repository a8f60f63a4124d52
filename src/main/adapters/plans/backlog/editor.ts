import { posix } from 'node:path'
import type { Task, TaskFields } from '@shared/model/plan'
import { lineEndOf } from '@shared/text'
import type { Draft, Place, Snapshot, TaskEditor } from '../editing/editor'
import { reorder } from '../editing/priorities'
import type { PlanFiles, Texts } from '../files'
import { markSteps } from '../markdown/steps'
import { idAfter } from '../task-ids'
import { type Backlog, idKey, ordinalOf, readBacklog } from './folder'
import { TaskFile } from './task-file'

const ORDINAL_STEP = 1000
const MAX_NAME_CHARS = 60
const BLANK = '---\nid: task-0\ntitle: New\nstatus: To Do\nassignee: []\nlabels: []\ndependencies: []\n---\n'

/** Edits a folder with a file for each task. Their order is kept in `ordinal`, as Backlog.md's own board keeps it. */
export class BacklogEditor implements TaskEditor {
  private readonly backlog: Backlog
  private readonly byId: Map<string, TaskFile>
  private readonly before: string[]
  private readonly newIds: string[] = []
  private order: TaskFile[]

  constructor(
    files: PlanFiles,
    private readonly folder: string,
    private readonly tasks: Task[],
  ) {
    this.backlog = readBacklog(files, folder)
    this.order = this.backlog.entries.map((entry) => entry.file)
    this.before = this.order.map(({ file }) => file)
    this.byId = new Map(this.order.map((file, index) => [tasks[index]?.id ?? '', file]))
  }

  private task(id: string): TaskFile {
    return this.byId.get(id) as TaskFile
  }

  /** Dependencies on completed tasks are not shown and stay. Waiting for a subtask needs none. */
  private write(file: TaskFile, fields: Partial<TaskFields>, id?: string): void {
    file.update(fields)
    if (!fields.dependsOn) return
    const stored = file.list('dependencies')
    const shown = new Set(this.tasks.find((task) => task.id === id)?.dependsOn.map(idKey))
    const wanted = new Set(fields.dependsOn.map(idKey))
    const implied = new Set(
      [...stored, ...this.tasks.flatMap((task) => (task.parent === id ? task.id : []))].map(idKey),
    )
    const next = [
      ...stored.filter((other) => wanted.has(idKey(other)) || !shown.has(idKey(other))),
      ...fields.dependsOn.filter((other) => !implied.has(idKey(other))),
    ]
    if (next.join() !== stored.join()) file.set('dependencies', next)
  }

  private name(file: TaskFile, id: string): void {
    const words = file.text('title').match(/[\p{L}\p{N}]+/gu) ?? ['task']
    file.set('id', id)
    file.file = posix.join(
      this.folder,
      `${id.toLowerCase()} - ${[...words.join('-')].slice(0, MAX_NAME_CHARS).join('')}.md`,
    )
  }

  private nextId(): string {
    const ids = [...this.backlog.retiredIds, ...this.backlog.entries.map(({ task }) => task.id ?? ''), ...this.newIds]
    const series = ids.flatMap((id) => /^[\w-]*?-\d+/.exec(id)?.[0] ?? [])
    const numberOf = (id: string): number => Number(/\d+$/.exec(id)?.[0])
    const highest = series.reduce((a, b) => (numberOf(b) >= numberOf(a) ? b : a), 'task-0')
    const id = idAfter(highest, new Set())
    this.newIds.push(id)
    return id
  }

  /** Tasks without an ordinal come last, so those that are to stay ahead of the placed ones need one too. */
  private put(placed: TaskFile[], place: Place): void {
    const rest = this.order.filter((file) => !placed.includes(file))
    const anchor = 'after' in place ? rest[rest.indexOf(this.task(place.after)) + 1] : this.byId.get(place.before ?? '')
    this.order = reorder(this.order, placed, anchor)
    const ahead = this.order.slice(0, this.order.indexOf(placed.at(-1) as TaskFile) + 1)
    const ceiling = anchor ? ordinalOf(anchor) : null
    let last: number | null = null
    for (const file of ahead) {
      const own = placed.includes(file) ? null : ordinalOf(file)
      const next: number =
        own ?? (ceiling === null ? (last ?? 0) + ORDINAL_STEP : ((last ?? Math.min(0, ceiling - 2)) + ceiling) / 2)
      if (own === null) file.set('ordinal', next)
      last = next
    }
  }

  /** A new task has the highest id, which puts it last without any ordinal. Elsewhere it is placed only among tasks that have one. */
  private add(added: TaskFile[], place: Place): void {
    const beside = 'after' in place ? place.after : place.before
    if (beside !== null && ordinalOf(this.task(beside)) !== null) this.put(added, place)
    else this.order.push(...added)
  }

  update(id: string, fields: Partial<TaskFields>): void {
    this.write(this.task(id), fields, id)
  }

  setDone(id: string, done: boolean): void {
    this.task(id).set('status', this.backlog.statuses[done ? 'done' : 'open'])
  }

  setId(id: string, next: string): void {
    this.name(this.task(id), next)
  }

  insert(drafts: Draft[], place: Place): string[] {
    const eol = lineEndOf(this.order[0]?.toString() ?? '')
    const twin = 'after' in place ? this.task(place.after) : undefined
    const added = drafts.map(({ done, ...fields }) => {
      const file = new TaskFile('', BLANK.replaceAll('\n', eol))
      file.set('status', this.backlog.statuses[done ? 'done' : 'open'])
      for (const key of ['parent_task_id', 'milestone', 'priority']) if (twin?.text(key)) file.set(key, twin.text(key))
      this.write(file, fields)
      if (done) file.rewrite('criteria', (lines) => markSteps(lines, true))
      this.name(file, this.nextId())
      return file
    })
    this.add(added, place)
    return added.map((file) => file.text('id'))
  }

  duplicate(id: string, title: string): void {
    const copy = new TaskFile('', this.task(id).toString())
    copy.update({ title })
    copy.set('status', this.backlog.statuses.open)
    copy.rewrite('criteria', (lines) => markSteps(lines, false))
    this.name(copy, this.nextId())
    this.add([copy], { after: id })
  }

  move(ids: string[], place: Place): void {
    this.put(
      ids.map((id) => this.task(id)),
      place,
    )
  }

  remove(ids: string[]): void {
    const removed = new Set(ids.map((id) => this.task(id)))
    this.order = this.order.filter((file) => !removed.has(file))
  }

  putBack(ids: ReadonlySet<string>, earlier: Snapshot): void {
    const old = readBacklog(earlier.files, this.folder).entries
    const moved = [...ids].some((id) => this.byId.has(id))
    for (const [index, { file }] of old.entries()) {
      const id = earlier.tasks[index]?.id ?? ''
      const now = this.byId.get(id)
      if (!now && ids.has(id)) this.order.push(file)
      else if (now && moved && ordinalOf(now) !== ordinalOf(file)) now.set('ordinal', ordinalOf(file) ?? undefined)
    }
  }

  texts(): Texts {
    const texts: Texts = Object.fromEntries(this.order.map((file) => [file.file, file.toString()]))
    for (const file of this.before) texts[file] ??= null
    return texts
  }
}
