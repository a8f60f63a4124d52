import type { Task, TaskFields } from '@shared/model/plan'
import { inWorkOrder } from '@shared/task-order'
import { isUnder } from '../../process/paths'
import type { Draft, Field, Place, Snapshot, TaskEditor } from '../editing/editor'
import { lastPriority, reorder } from '../editing/priorities'
import type { PlanFiles, Texts } from '../files'
import { beside } from '../format'
import { type EntrySource, EntryWriter } from './entry-writer'
import { type Member, rewriteMembers, sourceOf } from './splice'
import { type JsonShape, readTaskList, type TaskList } from './task-list'

interface Row extends EntrySource, Member {
  priority: number | null
}

function rowsOf(list: TaskList, tasks: Task[]): Map<string, Row> {
  return new Map(
    list.entries.map(({ node, spec, task }, from) => [
      tasks[from]?.id ?? '',
      { from, source: sourceOf(list.text, node), specFile: spec?.file ?? null, priority: task.priority },
    ]),
  )
}

/** Edits a JSON plan. Each entry is kept as its own text, so that those not edited are written back as they were. */
export class JsonListEditor implements TaskEditor {
  private readonly list: TaskList
  private readonly writer: EntryWriter
  private readonly byId: Map<string, Row>
  private rows: Row[]

  constructor(
    private readonly files: PlanFiles,
    file: string,
    tasks: Task[],
    private readonly shape: JsonShape,
  ) {
    this.list = readTaskList(files, file, shape)
    this.writer = new EntryWriter(files, this.list, shape)
    this.byId = rowsOf(this.list, tasks)
    this.rows = [...this.byId.values()]
  }

  private row(id: string): Row {
    return this.byId.get(id) as Row
  }

  private anchorOf(place: Place): Row | undefined {
    if ('after' in place) return this.rows[this.rows.indexOf(this.row(place.after)) + 1]
    return place.before === null ? undefined : this.row(place.before)
  }

  private setFields(row: Row, fields: Partial<TaskFields>): void {
    for (const [field, value] of Object.entries(fields)) this.writer.setField(row, field as Field, value)
    if (fields.priority !== undefined) row.priority = fields.priority
  }

  update(id: string, fields: Partial<TaskFields>): void {
    this.setFields(this.row(id), fields)
  }

  setDone(id: string, done: boolean): void {
    this.writer.setDone(this.row(id), done)
  }

  setId(id: string, next: string): void {
    this.writer.rename(this.row(id), next)
  }

  insert(drafts: Draft[], place: Place): string[] {
    const neighbourId = 'after' in place ? place.after : place.before
    const neighbour = neighbourId === null ? undefined : this.row(neighbourId)
    const ordered = inWorkOrder(this.rows)
    const start = neighbour ? neighbour.priority : lastPriority(ordered)
    const step = !neighbour && start !== ordered.at(-1)?.priority ? 1 : 0
    const ranked = this.list.fields.includes('priority')

    const added = drafts.map(({ title, done, ...fields }, index) => {
      const row = { ...this.writer.create(neighbour ?? this.rows.at(-1), title), priority: null }
      const priority = fields.priority ?? (start === null ? null : start + index * step)
      this.setFields(row, ranked ? { ...fields, priority } : fields)
      if (done) this.writer.setDone(row, true)
      return row
    })
    this.rows = reorder<Row>(this.rows, added, this.anchorOf(place))
    return added.flatMap((row) => row.id ?? [])
  }

  duplicate(id: string, title: string): void {
    const copy = { ...this.writer.copy(this.row(id), title), priority: this.row(id).priority }
    this.rows = reorder<Row>(this.rows, [copy], this.anchorOf({ after: id }))
  }

  move(ids: string[], place: Place): void {
    const moved = ids.map((id) => this.row(id))
    this.rows = reorder(this.rows, moved, this.anchorOf(place))
  }

  remove(ids: string[]): void {
    const removed = new Set(ids.map((id) => this.row(id)))
    this.rows = this.rows.filter((row) => !removed.has(row))
  }

  putBack(ids: ReadonlySet<string>, earlier: Snapshot): void {
    const followers = new Map<Row | undefined, Row[]>()
    let previous: Row | undefined
    for (const [id, old] of rowsOf(readTaskList(earlier.files, this.list.file, this.shape), earlier.tasks)) {
      if (!ids.has(id)) {
        previous = this.byId.get(id) ?? previous
        continue
      }
      const row = this.byId.get(id) ?? { ...old, from: undefined }
      if (!followers.get(previous)?.push(row)) followers.set(previous, [row])
      if (row.specFile && this.files.read(row.specFile) === null) {
        this.writer.specs[row.specFile] = earlier.files.read(row.specFile)
      }
    }
    const leaving = new Set([...followers.values()].flat())
    const staying = this.rows.filter((row) => !leaving.has(row))
    this.rows = [...(followers.get(undefined) ?? []), ...staying.flatMap((row) => [row, ...(followers.get(row) ?? [])])]
  }

  /** New specs come before the list that points to them, and those of deleted tasks go after it. */
  texts(): Texts {
    const { file, text, list } = this.list
    const inUse = new Set(this.rows.map((row) => row.specFile))
    const orphans = this.list.entries
      .map(({ spec }) => spec?.file)
      .flatMap((specFile) =>
        specFile && !inUse.has(specFile) && isUnder(specFile, [beside(file, 'tasks')])
          ? [[specFile, null] as const]
          : [],
      )
    return {
      ...this.writer.specs,
      [file]: rewriteMembers(text, list, this.rows, this.writer.layout),
      ...Object.fromEntries(orphans),
    }
  }
}
