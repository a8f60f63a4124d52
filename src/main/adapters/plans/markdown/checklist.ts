import stripAnsi from 'strip-ansi'
import { splitLines } from '@shared/text'
import { MAX_TASKS, PlanFault, tooManyTasks } from '../fault'
import { type ReadTask, readTask, wordsOf } from '../task-ids'

/** A word processor turns a hyphen into a dash. With no bullet, only a plain box is sure to be one. */
const BULLET = String.raw`(?:[-*+•–—]|\d{1,9}[.)])\s*|(?=\[[ xX~]\]\s)`
/** Any symbol counts, or a task marked `[!]` would drop out of the plan. `[1]` is a reference. */
const MARK = String.raw`\s{0,2}(?:[xX]|[^\p{L}\p{N}\s[\]\\])?\uFE0F?\s{0,2}`
/** Indent (and quote marks), bullet, the mark in its brackets, gap and title. Some editors escape the brackets; `[x](…)` is a link. */
const BOX = new RegExp(String.raw`^([\s>]*)(${BULLET})(\\?\[)(${MARK})(\\?\])(?![(:[])(\s*)(.*)$`, 'su')
const DONE_MARK = /[xX×✓✔✅☑☒√🗸]/u
const OPEN_MARK = /^[\s~/-]*$/
/** What follows the box in a key to the marks, or in a drawing of a form. */
const NO_TITLE = /^=|\[[ xX~]\]|\[ [^\]]{1,30} \]/
const HEADING = /^ {0,3}(#{1,6})\s+(.*)$/s
const UNDERLINE = /^ {0,3}(={3,}|-{3,})\s*$/
const FENCE = /^[\s>]*(?:[-*+]\s+)?(`{3,}(?=[^`]*$)|~{3,})(.*)$/s
const DEFAULT_OPTIONAL_SECTIONS = ['Optional', 'Future', 'Future Enhancements', 'Nice to Have']
const TAB_COLUMNS = 4

/** A checkbox and the lines that belong to it, as indexes into the checklist's lines. */
export interface Item {
  task: ReadTask
  parent: Item | null
  start: number
  /** Past its own indented notes. */
  notesEnd: number
  /** Past everything nested in it. */
  end: number
  indent: string
  bullet: string
  opener: string
  mark: string
  closer: string
  gap: string
  /** What stands between the box and the title, such as `T001 [P] `. */
  label: string
  /** How many second-level headings are above it. */
  chapter: number
}

/** How a tool writes its checklists. */
export interface Dialect {
  /** Reads the text after a box. `label` is the start of that text which is not the title. */
  read(text: string): { label: string } & Partial<ReadTask>
  /** The label of a new task, in the image of a neighbour. A `twin` is a part or a copy of that neighbour. */
  newLabel(id: string, neighbour: Item | undefined, twin: boolean): string
  /** The id that the first task's comes after. */
  zero: string
}

interface Options {
  optionalSections?: string[]
  dialect?: Dialect
}

export interface Checklist {
  /** Each with its line end, and without the BOM. */
  lines: string[]
  items: Item[]
  /** The first line of the first optional section, or else the end. */
  requiredEnd: number
  conflictLine: number | null
}

export const indentOf = (line: string): string => /^[^\S\r\n]*(?:>[^\S\r\n]*)*/.exec(line)?.[0] ?? ''
const columnsOf = (indent: string): number => indent.replaceAll('\t', ' '.repeat(TAB_COLUMNS)).length

/** Marks the lines of code fences and HTML comments, where a checkbox is only an example. */
export function findLiteralLines(file: string, lines: string[]): boolean[] {
  let open: { line: number; hidesBox: boolean; closes: (line: string) => boolean } | null = null
  const literal: boolean[] = []
  for (const [index, line] of lines.entries()) {
    const fence = FENCE.exec(line)?.[1]
    literal.push(open !== null || fence !== undefined)
    if (open) {
      open.hidesBox ||= BOX.test(line)
      if (open.closes(line)) open = null
    } else if (fence) {
      const closes = (later: string): boolean => {
        const [, marks, rest] = FENCE.exec(later) ?? []
        return marks?.startsWith(fence) === true && rest?.trim() === ''
      }
      open = { line: index + 1, hidesBox: false, closes }
    } else if (line.trimStart().startsWith('<!--') && !line.includes('-->')) {
      open = { line: index + 1, hidesBox: false, closes: (later) => later.includes('-->') }
    }
  }
  if (open?.hidesBox) {
    const complaint = 'this code fence or comment is never closed, which hides the tasks below it. Close it.'
    throw new PlanFault('invalid', file, open.line, complaint)
  }
  return literal
}

function headingAt(lines: string[], index: number): { level: number; title: string } | null {
  const line = lines[index] ?? ''
  const [, hashes, title] = HEADING.exec(line) ?? []
  if (hashes) return { level: hashes.length, title: (title ?? '').trim().replace(/\s#+$/, '') }
  const underline = UNDERLINE.exec(lines[index + 1] ?? '')?.[1]
  const standsAlone = /^[\p{L}\p{N}]/u.test(line) && !lines[index - 1]?.trim() && !BOX.test(line)
  return underline && standsAlone ? { level: underline.startsWith('=') ? 1 : 2, title: line.trim() } : null
}

export function notesOf(lines: string[]): string {
  const margin = indentOf(lines.find((line) => line.trim()) ?? '')
  return lines
    .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line.trimStart()).trimEnd())
    .join('\n')
    .trim()
}

/** The box of each line that has one. Beside boxes with bullets, those without are a key or a drawing. */
function findBoxes(lines: string[], literal: boolean[]): (RegExpExecArray | null)[] {
  const boxes = lines.map((line, index) => (literal[index] ? null : BOX.exec(line.replace(/[\r\n]+$/, ''))))
  const hasBullets = boxes.some((box) => box?.[2])
  return boxes.map((box) => (box && !box[2] && (hasBullets || NO_TITLE.test(box[7] ?? '')) ? null : box))
}

export function conflictLineOf(lines: string[], literal: boolean[]): number | null {
  return lines.findIndex((line, index) => !literal[index] && /^(<{7}|>{7})(\s|$)/.test(line)) + 1 || null
}

/** Read line by line: a Markdown tree takes too long to build for thousands of list items. */
export function readChecklist(file: string, text: string, options: Options = {}): Checklist {
  const { optionalSections = DEFAULT_OPTIONAL_SECTIONS, dialect } = options
  const written = splitLines(text.replace(/^\uFEFF/, ''))
  // Text that was pasted or piped from a terminal keeps its colour codes.
  const lines = written.map((line) => stripAnsi(line))
  const literal = findLiteralLines(file, lines)
  const boxes = findBoxes(lines, literal)
  const optionalTitles = new Set(optionalSections.map(wordsOf))
  const items: Item[] = []
  const enclosing: Item[] = []
  let section: string | null = null
  let optionalLevel: number | null = null
  let requiredEnd = lines.length
  let chapter = 0
  const places = new Map<Item, number>()

  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue
    const columns = columnsOf(indentOf(line))
    const insideFence = literal[index] && literal[index - 1]
    const [box, indent = '', bullet = '', opener = '', mark = '', closer = '', gap = '', text = ''] = boxes[index] ?? []
    const { label, ...stated }: ReturnType<Dialect['read']> = box && dialect ? dialect.read(text) : { label: '' }
    // Task 2.1 belongs to task 2 even where it is not indented.
    const encloses = ({ indent: outer, task }: Item): boolean =>
      columnsOf(outer) < columns || (task.id !== null && stated.id?.startsWith(`${task.id}.`) === true)
    while (!insideFence && enclosing.length > 0 && !encloses(enclosing.at(-1) as Item)) enclosing.pop()

    const heading = literal[index] ? null : headingAt(lines, index)
    if (heading) {
      enclosing.length = 0
      section = heading.title
      if (heading.level === 2) chapter++
      if (optionalLevel !== null && heading.level <= optionalLevel) optionalLevel = null
      if (optionalTitles.has(wordsOf(heading.title))) optionalLevel ??= heading.level
      if (optionalLevel !== null) requiredEnd = Math.min(requiredEnd, index)
    }
    for (const item of enclosing) item.end = index + 1

    // Under a task, a symbol such as `[!]` marks a remark about it.
    const isRemark = enclosing.length > 0 && !DONE_MARK.test(mark) && !OPEN_MARK.test(mark)
    if (!box || isRemark) {
      const last = items.at(-1)
      if (last && last === enclosing.at(-1)) last.notesEnd = index + 1
      continue
    }
    if (items.length === MAX_TASKS) throw tooManyTasks(file)
    const parent = enclosing.at(-1) ?? null
    const task = readTask({
      id: null,
      title: text.slice(label.length).trim(),
      done: DONE_MARK.test(mark),
      section,
      line: index + 1,
      ...(parent && { parentIndex: places.get(parent) }),
      ...stated,
      optional: optionalLevel !== null || stated.optional === true || parent?.task.optional === true,
    })
    const range = { start: index, notesEnd: index + 1, end: index + 1 }
    const item = { task, parent, ...range, indent, bullet, opener, mark, closer, gap, label, chapter }
    places.set(item, items.length)
    items.push(item)
    enclosing.push(item)
  }
  for (const item of items) item.task.description = notesOf(lines.slice(item.start + 1, item.notesEnd))
  return { lines: written, items, requiredEnd, conflictLine: conflictLineOf(lines, literal) }
}
