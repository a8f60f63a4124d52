import { splitLines } from '@shared/text'
import { MAX_TASKS, PlanFault, tooManyTasks } from '../fault'
import { type ReadTask, wordsOf } from '../task-ids'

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
}

export interface Checklist {
  /** Each with its line end, and without the BOM. */
  lines: string[]
  items: Item[]
  /** The first line of the first optional section, or else the end. */
  requiredEnd: number
}

export const indentOf = (line: string): string => /^[^\S\r\n]*(?:>[^\S\r\n]*)*/.exec(line)?.[0] ?? ''
const columnsOf = (indent: string): number => indent.replaceAll('\t', ' '.repeat(TAB_COLUMNS)).length

/** Marks the lines of code fences and HTML comments, where a checkbox is only an example. */
function findLiteralLines(file: string, lines: string[]): boolean[] {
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

function notesOf(lines: string[]): string {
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

/** Read line by line: a Markdown tree takes too long to build for thousands of list items. */
export function readChecklist(file: string, text: string, optionalSections = DEFAULT_OPTIONAL_SECTIONS): Checklist {
  const lines = splitLines(text.replace(/^\uFEFF/, ''))
  const literal = findLiteralLines(file, lines)
  const boxes = findBoxes(lines, literal)
  const optionalTitles = new Set(optionalSections.map(wordsOf))
  const items: Item[] = []
  const enclosing: Item[] = []
  let section: string | null = null
  let optionalLevel: number | null = null
  let requiredEnd = lines.length

  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue
    const columns = columnsOf(indentOf(line))
    const insideFence = literal[index] && literal[index - 1]
    while (!insideFence && enclosing.length > 0 && columnsOf(enclosing.at(-1)?.indent ?? '') >= columns) enclosing.pop()

    const heading = literal[index] ? null : headingAt(lines, index)
    if (heading) {
      enclosing.length = 0
      section = heading.title
      if (optionalLevel !== null && heading.level <= optionalLevel) optionalLevel = null
      if (optionalTitles.has(wordsOf(heading.title))) optionalLevel ??= heading.level
      if (optionalLevel !== null) requiredEnd = Math.min(requiredEnd, index)
    }
    for (const item of enclosing) item.end = index + 1

    const [box, indent = '', bullet = '', opener = '', mark = '', closer = '', gap = '', title = ''] =
      boxes[index] ?? []
    // Under a task, a symbol such as `[!]` marks a remark about it.
    const isRemark = enclosing.length > 0 && !DONE_MARK.test(mark) && !OPEN_MARK.test(mark)
    if (!box || isRemark) {
      const last = items.at(-1)
      if (last && last === enclosing.at(-1)) last.notesEnd = index + 1
      continue
    }
    if (items.length === MAX_TASKS) throw tooManyTasks(file)
    const task: ReadTask = {
      id: null,
      title: title.trim(),
      description: '',
      criteria: [],
      steps: [],
      priority: null,
      dependsOn: [],
      done: DONE_MARK.test(mark),
      optional: optionalLevel !== null,
      section,
      specFile: null,
      line: index + 1,
    }
    const parent = enclosing.at(-1) ?? null
    const item = {
      task,
      parent,
      start: index,
      notesEnd: index + 1,
      end: index + 1,
      indent,
      bullet,
      opener,
      mark,
      closer,
      gap,
    }
    items.push(item)
    enclosing.push(item)
  }
  for (const item of items) item.task.description = notesOf(lines.slice(item.start + 1, item.notesEnd))
  return { lines, items, requiredEnd }
}
