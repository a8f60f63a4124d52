import { posix } from 'node:path'
import type { Node } from 'jsonc-parser'
import { NightloopError } from '@shared/errors'
import type { TaskFields } from '@shared/model/plan'
import { BlockEditor } from '../editing/block-editor'
import { type BlockCodec, type Blocks, linesOf, mergeBlocks } from '../editing/blocks'
import type { TaskEditor } from '../editing/editor'
import { PlanFault } from '../fault'
import { exists, type PlanFiles, readRequired } from '../files'
import { type Format, toolDocuments } from '../format'
import { parseObject, setProperty } from '../json/patch'
import { sourceOf } from '../json/splice'
import { priorityIn } from '../json/vocabulary'
import { type ReadTask, readTask } from '../task-ids'
import { textOf } from '../yaml/mapping'

const EXPORT = '.beads/issues.jsonl'
const LAYOUT = { eol: '\n', unit: '' }
/** Records that coordinate agents, and are nobody's work. */
const NOT_WORK = new Set(['agent', 'role', 'rig', 'message', 'event', 'gate', 'molecule', 'convoy', 'merge-request'])
/** The statuses in which an issue is not to be started. */
const RESTING = new Set(['blocked', 'deferred', 'pinned', 'hooked'])

type Issue = Record<string, unknown>

function issueAt(file: string, text: string, line: number): Issue {
  try {
    const issue: unknown = JSON.parse(text)
    if (typeof issue === 'object' && issue !== null && !Array.isArray(issue)) return issue as Issue
  } catch {
    // The message below covers it.
  }
  throw new PlanFault(
    'invalid',
    file,
    line,
    `this line is not a JSON object. Write the file again with bd export -o ${file}.`,
  )
}

function taskOf(file: string, issue: Issue, line: number): ReadTask | null {
  const text = (key: string): string => textOf(issue[key]).trim()
  const isIssue = ['', 'issue'].includes(text('_type')) && !NOT_WORK.has(text('issue_type'))
  if (!isIssue || text('status') === 'tombstone' || issue.ephemeral === true || issue.is_template === true) return null
  if (!text('id') || !text('title'))
    throw new PlanFault('invalid', file, line, 'this is not a Beads issue: it needs an id and a title.')
  const links = (Array.isArray(issue.dependencies) ? issue.dependencies : []) as (Issue | null)[]
  const linked = (type: string): string[] =>
    links.flatMap((link) => (link?.type === type ? textOf(link.depends_on_id) : []))
  return readTask({
    id: text('id'),
    title: text('title'),
    description: text('description'),
    criteria: text('acceptance_criteria')
      .split(/\r?\n/)
      .filter((criterion) => criterion.trim() !== ''),
    details: [text('design'), text('notes')].filter(Boolean).join('\n\n'),
    // Some versions leave out a priority of 0.
    priority: 'priority' in issue ? priorityIn(text('priority')) : 0,
    dependsOn: linked('blocks'),
    parent: linked('parent-child')[0] ?? null,
    done: text('status') === 'closed',
    optional: RESTING.has(text('status')),
    line,
  })
}

function read(file: string, text: string): Blocks {
  const lines = linesOf(text)
  const blocks = lines.flatMap((line, start) => {
    const task = line.trim() === '' ? null : taskOf(file, issueAt(file, line, start + 1), start + 1)
    return task ? [{ start, end: start + 1, task }] : []
  })
  // What blocks a parent blocks its children.
  const own = new Map(blocks.map(({ task }) => [task.id, { parent: task.parent, blockers: task.dependsOn }]))
  for (const { task } of blocks) {
    if (!own.has(task.parent)) task.parent = null
    const lineage = new Set([task.id])
    for (const id of lineage) lineage.add(own.get(id)?.parent ?? id)
    const inherited = [...lineage].slice(1).flatMap((id) => own.get(id)?.blockers ?? [])
    const isOutside = (id: string): boolean => !lineage.has(id) && !lineage.has(own.get(id)?.parent ?? '')
    task.dependsOn = [...new Set([...task.dependsOn, ...inherited.filter(isOutside)])]
  }
  return { lines, blocks, firstPlace: lines.length }
}

function setKeys(line: string, values: Issue): string {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined)
  return `${entries.reduce((source, [key, value]) => setProperty(source, key, value, LAYOUT), line.trim())}\n`
}

/** The keys of an issue for these fields. */
export function issueKeys({
  title,
  description,
  criteria,
  priority,
}: Partial<TaskFields>): Record<string, string | number | undefined> {
  const level = priority === undefined ? undefined : Math.min(4, Math.max(0, Math.round(priority ?? 2)))
  return { title, description, acceptance_criteria: criteria?.join('\n'), priority: level }
}

function refuse(what: string, command: string): never {
  throw new NightloopError('usage', `Beads keeps its own issues, so Nightloop cannot ${what} one. Use bd ${command}.`)
}

const CODEC: BlockCodec = {
  read,
  update: (line, fields) => setKeys(line, issueKeys(fields)),
  setDone(line, done) {
    const marked = setKeys(line, { status: done ? 'closed' : 'open' })
    return done ? marked : `${setProperty(marked.trim(), 'closed_at', undefined, LAYOUT)}\n`
  },
  setId: () => refuse('renumber', 'rename'),
  nextId: () => refuse('add', 'create'),
  create: () => refuse('add', 'create'),
  spaced: false,
  toParts(line) {
    const nameOf = (property: Node): string => String(property.children?.[0]?.value).replace(/^status$/, 'done')
    return new Map((parseObject(line).children ?? []).map((property) => [nameOf(property), sourceOf(line, property)]))
  },
  fromParts: (parts) => `{${[...parts.values()].filter(Boolean).join(',')}}\n`,
}

class ExportEditor extends BlockEditor implements TaskEditor {
  /** Beads has no order but priority, which a move has set already. */
  override move(): void {}

  override remove(ids: string[]): void {
    if (ids.length > 0) refuse('delete', 'delete')
  }

  override putBack(): void {}
}

function exportOf(files: PlanFiles, file: string): string {
  const text = files.read(file)
  if (text !== null) return text.trim() === '' ? '' : readRequired(files, file)
  const complaint = `does not exist: Beads keeps its issues in a database. Export them with bd export -o ${file}.`
  throw new PlanFault(exists(files, posix.dirname(file)) ? 'invalid' : 'missing', file, null, complaint)
}

/** Beads keeps its issues in a database that only `bd` opens. The plan is the export, with an issue on each line. */
export const beadsFormat: Format = {
  find: (files) => (files.list('.beads').length > 0 ? [EXPORT] : []),
  claims: (file) => file.endsWith('.jsonl'),
  read: (files, file) => ({
    tasks: read(file, exportOf(files, file)).blocks.map((block) => block.task),
    fields: ['title', 'description', 'criteria', 'priority'],
    childrenFirst: true,
  }),
  edit: (files, file, tasks) => new ExportEditor(files, file, tasks, CODEC),
  merge: (file, sides, context) => mergeBlocks(file, sides, context, CODEC),
  documents: (files, file) => toolDocuments(files, file, ['PRD.md'], []),
  folders: () => [],
  bookkeeping: (file) => (posix.basename(posix.dirname(file)) === '.beads' ? [posix.dirname(file)] : []),
}
