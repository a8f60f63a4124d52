import type { Task, TaskFields } from '@shared/model/plan'
import { lineEndOf } from '@shared/text'
import type { PlanFiles, Texts } from '../files'
import { plainText, savedLike } from '../merging/sides'
import type { BlockCodec, Blocks } from './blocks'
import type { Draft, Place, Snapshot, TaskEditor } from './editor'

/** A task's block, or one line that belongs to none. */
interface Segment {
  text: string
  id?: string
}

const isBlank = (segment: Segment | undefined): boolean => segment?.text.trim() === ''

function segmentsOf({ lines, blocks }: Blocks, tasks: Task[], eol: string): Segment[] {
  const segments: (Segment | null)[] = lines.map((text) => ({ text: /[\r\n]$/.test(text) ? text : text + eol }))
  for (const [index, { start, end }] of blocks.entries()) {
    const text = segments.slice(start, end).map((segment) => segment?.text)
    segments.fill(null, start, end)[start] = { text: text.join(''), id: tasks[index]?.id }
  }
  return segments.filter((segment) => segment !== null)
}

/** Edits such a file block by block, so that every other line is written back as it was. */
export class BlockEditor implements TaskEditor {
  private readonly original: string
  private readonly eol: string
  private readonly read: Blocks
  private readonly segments: Segment[]
  private readonly byId: Map<string | undefined, Segment>
  private readonly taken: Set<string>
  private readonly spaced: boolean
  private changed = false
  /** Where the last task that was taken out stood. */
  private emptied: number | undefined

  constructor(
    files: PlanFiles,
    private readonly file: string,
    tasks: Task[],
    private readonly codec: BlockCodec,
  ) {
    this.original = files.read(file) ?? ''
    this.eol = lineEndOf(this.original)
    this.read = codec.read(file, this.original)
    this.segments = segmentsOf(this.read, tasks, this.eol)
    this.byId = new Map(this.segments.filter(({ id }) => id).map((segment) => [segment.id, segment]))
    this.taken = new Set(tasks.map((task) => task.id))
    const [first, second] = this.read.blocks
    this.spaced = first && second ? this.read.lines[first.end]?.trim() === '' : codec.spaced
  }

  private block(id: string): Segment {
    return this.byId.get(id) as Segment
  }

  private rewrite(id: string, change: (block: string) => string): void {
    const segment = this.block(id)
    const text = savedLike(segment.text, change(plainText(segment.text)))
    this.changed ||= text !== segment.text
    segment.text = text
  }

  private put(added: Segment[], place: Place): void {
    this.changed = true
    const gap = (): Segment[] => (this.spaced ? [{ text: this.eol }] : [])
    if ('before' in place && place.before !== null) {
      let at = this.segments.indexOf(this.block(place.before))
      while (at > 0 && !this.segments[at - 1]?.id && this.codec.isRemark?.(this.segments[at - 1]?.text ?? '')) at--
      this.segments.splice(at, 0, ...added.flatMap((segment) => [segment, ...gap()]))
      return
    }
    const last = 'after' in place ? this.block(place.after) : this.segments.findLast(({ id }) => id !== undefined)
    const at = last ? this.segments.indexOf(last) + 1 : (this.emptied ?? this.read.firstPlace)
    this.segments.splice(at, 0, ...added.flatMap((segment) => [...gap(), segment]))
  }

  private take(id: string): Segment {
    this.changed = true
    const at = this.segments.indexOf(this.block(id))
    const gap = !this.spaced ? 0 : isBlank(this.segments[at + 1]) ? 1 : isBlank(this.segments[at - 1]) ? -1 : 0
    this.emptied = Math.min(at, at + gap)
    this.segments.splice(this.emptied, 1 + Math.abs(gap))
    return this.block(id)
  }

  private named(block: string): Segment {
    const id = this.codec.nextId(
      this.taken,
      this.read.blocks.map(({ task }) => task),
    )
    if (id !== null) this.taken.add(id)
    return { id: id ?? '', text: (id === null ? block : this.codec.setId(block, id)).replaceAll('\n', this.eol) }
  }

  update(id: string, fields: Partial<TaskFields>): void {
    if (Object.keys(fields).length > 0) this.rewrite(id, (block) => this.codec.update(block, fields))
  }

  setDone(id: string, done: boolean): void {
    this.rewrite(id, (block) => this.codec.setDone(block, done))
  }

  setId(id: string, next: string): void {
    this.rewrite(id, (block) => this.codec.setId(block, next))
  }

  insert(drafts: Draft[], place: Place): string[] {
    const beside = 'after' in place ? place.after : place.before
    const neighbour = beside === null ? [...this.byId.values()].at(-1) : this.block(beside)
    const added = drafts.map(({ title, done, ...fields }) => {
      const blank = this.codec.create(title, neighbour && plainText(neighbour.text), 'after' in place)
      const block = this.codec.update(blank, fields)
      return this.named(done ? this.codec.setDone(block, true) : block)
    })
    this.put(added, place)
    return added.flatMap(({ id }) => id || [])
  }

  duplicate(id: string, title: string): void {
    const copy = this.codec.setDone(this.codec.update(plainText(this.block(id).text), { title }), false)
    this.put([this.named(copy)], { after: id })
  }

  move(ids: string[], place: Place): void {
    this.put(
      ids.map((id) => this.take(id)),
      place,
    )
  }

  remove(ids: string[]): void {
    for (const id of ids) this.take(id)
  }

  putBack(ids: ReadonlySet<string>, earlier: Snapshot): void {
    const old = segmentsOf(this.codec.read(this.file, earlier.files.read(this.file) ?? ''), earlier.tasks, this.eol)
    for (const id of ids) if (this.byId.has(id)) this.take(id)
    let previous: string | undefined
    for (const segment of old) {
      const { id } = segment
      if (id === undefined) continue
      if (ids.has(id)) {
        if (!this.byId.has(id)) this.byId.set(id, segment)
        const first = this.segments.find((other) => other.id)?.id ?? null
        this.put([this.block(id)], previous === undefined ? { before: first } : { after: previous })
      }
      if (this.byId.has(id) && this.segments.includes(this.block(id))) previous = id
    }
  }

  texts(): Texts {
    if (!this.changed) return {}
    const body = this.segments.map((segment) => segment.text).join('')
    const text = /[\r\n]$/.test(this.original) ? body : body.replace(/(\r\n?|\n)$/, '')
    // An empty file reads as half written, so a plan that loses its last task gets a heading.
    return {
      [this.file]: (this.original.startsWith('\uFEFF') ? '\uFEFF' : '') + (text.trim() ? text : `# Plan${this.eol}`),
    }
  }
}
