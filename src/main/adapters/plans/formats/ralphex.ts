import { posix } from 'node:path'
import stripAnsi from 'strip-ansi'
import { BlockEditor } from '../editing/block-editor'
import { type BlockCodec, type Blocks, linesOf, mergeBlocks } from '../editing/blocks'
import { type PlanFiles, readIfPossible, readRequired } from '../files'
import { type Format, toolDocuments } from '../format'
import { conflictLineOf, findLiteralLines } from '../markdown/checklist'
import { oneLine } from '../markdown/checklist-editor'
import { markSteps, setSteps, stepsIn } from '../markdown/steps'
import { idAfter, readTask } from '../task-ids'

const HOME = 'docs/plans'
const TASK_HEADING = /^(###\s+(?:Task|Iteration)\s+)([^:\r\n]+?)(\s*:[ \t]*)(.*?)(\s*)$/s
/** Deeper headings are part of the task. */
const ENDS_TASK = /^#{1,2}\s/
/** ralphex does not wait for a box whose text shows a box, since that only explains the notation. */
const SHOWS_A_BOX = /\[\s*[xX]?\s*\]/

/** A task's description is what stands between its heading and its first box. */
const introEnd = (lines: string[]): number => stepsIn(lines)[0]?.at ?? lines.length
const isDone = (steps: { done: boolean; text: string }[]): boolean =>
  steps.some((step) => step.done) && steps.every((step) => step.done || SHOWS_A_BOX.test(step.text))

function read(file: string, text: string): Blocks & { conflictLine: number | null } {
  const lines = linesOf(text)
  const plain = lines.map((line) => stripAnsi(line))
  const literal = findLiteralLines(file, plain)
  const bounds = [...plain.keys()].filter(
    (at) => !literal[at] && [TASK_HEADING, ENDS_TASK].some((kind) => kind.test(plain[at] ?? '')),
  )
  const blocks = bounds.flatMap((start, index) => {
    const [, , id, , title = ''] = TASK_HEADING.exec(plain[start] ?? '') ?? []
    if (id === undefined) return []
    let end = bounds[index + 1] ?? lines.length
    while (/^\s*(-{3,}\s*)?$/.test(plain[end - 1] ?? '#')) end--
    const own = plain.slice(start, end)
    const steps = stepsIn(own, literal.slice(start, end))
    const prose = (some: string[]): string => some.join('').replace(/\r\n?/g, '\n').trim()
    const first = steps[0]?.at ?? own.length
    const boxes = new Set(steps.map((step) => step.at))
    const task = readTask({
      id,
      title: title || `Task ${id}`,
      description: prose(own.slice(1, first)),
      steps: steps.map((step) => step.text),
      details: prose(own.filter((_, at) => at > first && !boxes.has(at))),
      done: isDone(steps),
      parallel: false,
      line: start + 1,
    })
    return { start, end, task }
  })
  return { lines, blocks, firstPlace: lines.length, conflictLine: conflictLineOf(plain, literal) }
}

function rewriteHeading(block: string, change: { id?: string; title?: string }): string {
  const [heading = '', ...rest] = linesOf(block)
  const [, lead, id, colon = '', title, end] = TASK_HEADING.exec(stripAnsi(heading)) ?? []
  return [lead, change.id ?? id, colon.replace(/:$/, ': '), change.title ?? title, end, ...rest].join('')
}

/** A task is done when its boxes are, so one without any could never be. */
function withABox(lines: string[]): string[] {
  if (stepsIn(lines).length > 0) return lines
  return [...lines, '\n', `- [ ] ${TASK_HEADING.exec(lines[0] ?? '')?.[4] || 'Done'}\n`]
}

const CODEC: BlockCodec = {
  read,
  update(block, { title, description, steps }) {
    let lines = linesOf(title === undefined ? block : rewriteHeading(block, { title: oneLine(title) }))
    if (description !== undefined) {
      const boxes = lines.slice(introEnd(lines))
      const intro = description.trim() ? linesOf(`\n${description.trim().replace(/\r\n?/g, '\n')}\n`) : []
      lines = [lines[0] ?? '', ...intro, ...(boxes.length > 0 ? ['\n', ...boxes] : [])]
    }
    if (steps === undefined) return lines.join('')
    const done = isDone(stepsIn(lines))
    const next = withABox(setSteps(withABox(lines), steps, lines.length, { done }))
    return (done ? markSteps(next, true) : next).join('')
  },
  setDone: (block, done) => markSteps(withABox(linesOf(block)), done).join(''),
  setId: (block, id) => rewriteHeading(block, { id }),
  nextId: (taken) => idAfter(String(Math.max(0, ...[...taken].map((id) => parseInt(id) || 0))), taken),
  create: (title, neighbour) =>
    withABox([
      `${TASK_HEADING.exec(linesOf(neighbour ?? '')[0] ?? '')?.[1] ?? '### Task '}0: ${oneLine(title)}\n`,
    ]).join(''),
  spaced: true,
  toParts(block) {
    const [heading = '', ...rest] = linesOf(block)
    return new Map([
      ['title', heading],
      ['steps', rest.join('')],
    ])
  },
  fromParts: (parts) => [...parts.values()].join(''),
}

/** docs/plans also holds designs and notes. A plan has a Task heading with a box below it. */
function isPlan(files: PlanFiles, file: string): boolean {
  const text = file.endsWith('.md') ? stripAnsi(readIfPossible(files, file) ?? '').replace(/^\uFEFF/, '') : ''
  const at = text.search(/^###\s+(Task|Iteration)\s[^:\r\n]+:/m)
  return at !== -1 && /^[ \t]*[-*+]\s+\[[ xX]\]/m.test(text.slice(at))
}

export const ralphexFormat: Format = {
  find: (files) =>
    files
      .list(HOME)
      .map((name) => `${HOME}/${name}`)
      .filter((file) => isPlan(files, file)),
  claims: (file, files) => `/${posix.dirname(file)}`.endsWith(`/${HOME}`) && isPlan(files, file),
  // ralphex names a branch after the plan's file, without its date.
  isFor(file, branch) {
    const name = posix.basename(file, '.md').toLowerCase()
    return branch === name || branch === name.replace(/^[\d-]+/, '')
  },
  read(files, file) {
    const { blocks, conflictLine } = read(file, readRequired(files, file))
    return { tasks: blocks.map((block) => block.task), fields: ['title', 'description', 'steps'], conflictLine }
  },
  edit: (files, file, tasks) => new BlockEditor(files, file, tasks, CODEC),
  merge: (file, sides, context) => mergeBlocks(file, sides, context, CODEC),
  // The plan's own overview and context are its requirements.
  documents: (files, file) => [{ role: 'prd', file, exists: true }, ...toolDocuments(files, file, [file], [])],
  folders: () => [],
  bookkeeping: () => ['.ralphex/progress'],
}
