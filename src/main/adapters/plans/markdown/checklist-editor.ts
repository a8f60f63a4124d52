import stripAnsi from 'strip-ansi'
import type { Task, TaskFields } from '@shared/model/plan'
import { lineEndOf, splitLines } from '@shared/text'
import type { Draft, Place, Snapshot, TaskEditor } from '../editing/editor'
import type { PlanFiles, Texts } from '../files'
import { idAfter } from '../task-ids'
import { type Checklist, type Dialect, indentOf, type Item } from './checklist'

const FINISHED_SECTION = /^\W*(completed|done)\W*$/i

type Box = Pick<Item, 'indent' | 'bullet' | 'opener' | 'mark' | 'closer' | 'gap' | 'label'>
const PLAIN_BOX: Box = { indent: '', bullet: '- ', opener: '[', mark: ' ', closer: ']', gap: ' ', label: '' }

const prefixOf = ({ indent, bullet, opener, mark, closer, gap, label }: Box): string =>
  indent + bullet + opener + mark + closer + gap + label
const marginOf = ({ indent, bullet }: Box): string => indent + ' '.repeat((bullet || PLAIN_BOX.bullet).length)
export const oneLine = (title: string): string => title.replace(/[\r\n]\s*/g, ' ')

function itemsById({ items }: Checklist, tasks: Task[]): Map<string, Item> {
  return new Map(items.map((item, index) => [tasks[index]?.id ?? '', item]))
}

/** Edits a Markdown checklist by whole lines. Lines keep their numbers until the end: a removed one becomes ''. */
export class ChecklistEditor implements TaskEditor {
  private readonly original: string
  private readonly checklist: Checklist
  private readonly byId: Map<string, Item>
  private readonly eol: string
  private readonly lines: string[]
  /** Text to go above a line, by that line's index. */
  private readonly added = new Map<number, string>()

  constructor(
    files: PlanFiles,
    private readonly file: string,
    tasks: Task[],
    private readonly load: (files: PlanFiles, file: string) => Checklist,
    private readonly dialect?: Dialect,
  ) {
    this.original = files.read(file) ?? ''
    this.checklist = load(files, file)
    this.byId = itemsById(this.checklist, tasks)
    this.eol = lineEndOf(this.original)
    this.lines = this.checklist.lines.map((line) => this.ended(line))
  }

  private ended(line: string): string {
    return /[\r\n]$/.test(line) ? line : line + this.eol
  }

  private item(id: string): Item {
    return this.byId.get(id) as Item
  }

  private add(at: number, text: string): void {
    this.added.set(at, (this.added.get(at) ?? '') + text)
  }

  private cut(start: number, end: number): string[] {
    const lines = this.lines.slice(start, end)
    this.lines.fill('', start, end)
    return lines
  }

  /** The end of the plan is that of its required work, so that a new task is neither optional nor filed as done. */
  private spotOf(place: Place): { at: number; box?: Item } {
    if ('after' in place) return { at: this.item(place.after).end, box: this.item(place.after) }
    if (place.before !== null) return { at: this.item(place.before).start, box: this.item(place.before) }
    const required = this.checklist.items.filter((item) => !item.task.optional)
    const last = required.findLast((item) => !FINISHED_SECTION.test(item.task.section ?? '')) ?? required.at(-1)
    const outermost = last && required.find((item) => item.end > last.start)
    return outermost ? { at: outermost.end, box: outermost } : { at: this.checklist.requiredEnd }
  }

  private notes(margin: string, description: string): string[] {
    const lines = description.trim() === '' ? [] : description.trim().split(/\r\n?|\n/)
    return lines.map((line) => (line.trim() === '' ? '' : margin + line) + this.eol)
  }

  private rewriteBox(item: Item, box: Partial<Box>, title = item.task.title): void {
    const [first = '', ...notes] = splitLines(this.lines[item.start] ?? '')
    const rest = stripAnsi(first).slice(prefixOf(item).length + item.task.title.length)
    Object.assign(item, box).task.title = title
    this.lines[item.start] = prefixOf(item) + title + rest + notes.join('')
  }

  update(id: string, { title, description }: Partial<TaskFields>): void {
    const item = this.item(id)
    if (title !== undefined) this.rewriteBox(item, { gap: item.gap || (item.label ? '' : ' ') }, oneLine(title))
    if (description === undefined) return
    const old = this.cut(item.start + 1, item.notesEnd).filter((line) => line.trim())
    const margin = old[0] ? indentOf(old[0]) : marginOf(item)
    const unchanged = new Map(old.map((line) => [line.trimEnd(), line]))
    const notes = this.notes(margin, description).map((line) => unchanged.get(line.trimEnd()) ?? line)
    this.lines[item.start] += notes.join('')
  }

  setDone(id: string, done: boolean): void {
    this.rewriteBox(this.item(id), { mark: done ? 'x' : ' ' })
  }

  setId(id: string, next: string): void {
    const item = this.item(id)
    if (item.label.includes(id)) this.rewriteBox(item, { label: item.label.replace(id, next) })
    else this.rewriteBox(item, {}, item.task.title.replace(id, next))
  }

  insert(drafts: Draft[], place: Place): string[] {
    const { at, box: neighbour } = this.spotOf(place)
    const box = neighbour ?? PLAIN_BOX
    const ids: string[] = []
    const taken = new Set(this.byId.keys())
    let id = neighbour?.task.id ?? this.checklist.items.findLast((item) => item.task.id)?.task.id ?? this.dialect?.zero
    for (const { title, description = '', done } of drafts) {
      let label = ''
      if (this.dialect && id !== undefined) {
        id = idAfter(id, taken)
        ids.push(id)
        label = this.dialect.newLabel(id, neighbour, 'after' in place)
      }
      // The star of an optional task touches its box.
      const gap = /^\\?\* /.test(label) ? '' : ' '
      const line = prefixOf({ ...box, mark: done ? 'x' : ' ', gap, label }) + oneLine(title) + this.eol
      this.add(at, line + this.notes(marginOf(box), description).join(''))
    }
    return ids
  }

  duplicate(id: string, title: string): void {
    this.insert([{ title, description: this.item(id).task.description }], { after: id })
  }

  private relocate(item: Item, at: number, indent: string): void {
    if (item.start < at && at < item.end) return
    const reindent = (line: string): string =>
      line.trim() && line.startsWith(item.indent) ? indent + line.slice(item.indent.length) : line
    this.add(at, this.cut(item.start, item.end).map(reindent).join(''))
  }

  /** A task takes what is nested in it along, and becomes a sibling of the one that it lands beside. */
  move(ids: string[], place: Place): void {
    const { at, box = PLAIN_BOX } = this.spotOf(place)
    for (const item of ids.map((id) => this.item(id)).sort((a, b) => a.start - b.start)) {
      this.relocate(item, at, box.indent)
    }
  }

  remove(ids: string[]): void {
    for (const item of ids.map((id) => this.item(id))) this.cut(item.start, item.end)
  }

  /** Follows the earlier text through the present one, by its tasks and headings. */
  putBack(ids: ReadonlySet<string>, earlier: Snapshot): void {
    const old = this.load(earlier.files, this.file)
    const oldItems = new Map([...itemsById(old, earlier.tasks)].map(([id, item]) => [item.start, { id, item }]))
    let at = 0
    for (let index = 0; index < old.lines.length; index++) {
      const line = old.lines[index] ?? ''
      const was = oldItems.get(index)
      const now = was && this.byId.get(was.id)
      if (!was) {
        const found = line.startsWith('#')
          ? this.lines.indexOf(this.ended(line), at)
          : this.lines[at] === line
            ? at
            : -1
        if (found !== -1) at = found + 1
      } else if (!ids.has(was.id)) {
        at = now?.notesEnd ?? at
      } else if (now) {
        this.relocate(now, at, was.item.indent)
        index = was.item.end - 1
      } else {
        this.add(at, this.ended(old.lines.slice(index, was.item.end).join('')))
        index = was.item.end - 1
      }
    }
  }

  texts(): Texts {
    const body = [...this.lines, ''].map((line, index) => (this.added.get(index) ?? '') + line).join('')
    const text = /[\r\n]$/.test(this.original) ? body : body.replace(/(\r\n?|\n)$/, '')
    // An empty file reads as half written, so a plan that loses its last task gets a heading.
    const kept = text.trim() === '' ? `# Plan${this.eol}` : text
    return { [this.file]: (this.original.startsWith('\uFEFF') ? '\uFEFF' : '') + kept }
  }
}
