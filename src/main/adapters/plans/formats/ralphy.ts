import { type Document, isMap, isNode, isSeq, LineCounter, parseDocument, type YAMLSeq } from 'yaml'
import { lineEndOf } from '@shared/text'
import { BlockEditor } from '../editing/block-editor'
import { type BlockCodec, type Blocks, linesOf, mergeBlocks } from '../editing/blocks'
import { MAX_TASKS, PlanFault, tooManyTasks } from '../fault'
import { exists, readIfPossible, readRequired } from '../files'
import { beside, type Format, toolDocuments } from '../format'
import { meansDone } from '../json/vocabulary'
import { plainText } from '../merging/sides'
import { idAfter, type ReadTask, readTask } from '../task-ids'
import { joinKeys, setKey, splitKeys, textOf, withDoneKey } from '../yaml/mapping'

const DESCRIPTION_KEYS = ['description', 'prompt', 'details']
const DASH = /^[ \t]*-(?:[ \t]+|\n[ \t]+)/
/** The part of a block that holds its dash. No key can have this name. */
const LEAD = '-'

function parse(file: string, plain: string): { doc: Document; list: unknown; lineAt: (offset: number) => number } {
  const lineCounter = new LineCounter()
  const doc = parseDocument(plain, { lineCounter, prettyErrors: false })
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line
  const [error] = doc.errors
  if (error) {
    const line = lineAt(error.pos[0])
    throw new PlanFault('invalid', file, line, `not valid YAML: ${error.message}. Correct line ${line}.`)
  }
  const list = isMap(doc.contents) ? doc.get('tasks', true) : undefined
  if (list === undefined || !(isSeq(list) || doc.get('tasks') === null || doc.get('tasks') === undefined)) {
    throw new PlanFault('invalid', file, 1, 'no task list found. Put one under "tasks:", with a title for each task.')
  }
  return { doc, list, lineAt }
}

function taskOf(file: string, doc: Document, item: unknown, line: number): ReadTask {
  let entry: Record<string, unknown> = {}
  try {
    if (isMap(item)) entry = item.toJS(doc) as typeof entry
  } catch (error) {
    throw new PlanFault('invalid', file, line, `this task cannot be read: ${(error as Error).message}. Correct it.`)
  }
  const title = textOf(entry.title).trim()
  if (title === '') throw new PlanFault('invalid', file, line, 'this is not a task. Give it a "title:".')
  const group = Number(entry.parallel_group) > 0 ? Number(entry.parallel_group) : null
  return readTask({
    id: textOf(entry.id).trim() || null,
    title,
    description: textOf(entry[DESCRIPTION_KEYS.find((key) => key in entry) ?? '']).trim(),
    done: meansDone(textOf(entry.completed)),
    section: group === null ? null : `Group ${group}`,
    stage: group,
    parallel: group !== null,
    line,
  })
}

/** `[…]` has no lines to edit, so the list is written out with a line for each key. */
function unfolded(doc: Document, list: YAMLSeq, plain: string): string {
  const [start = 0, end = 0] = list.range ?? []
  if (list.items.length === 0) return plain.slice(0, start).trimEnd() + plain.slice(end)
  for (const node of [doc.contents, list, ...list.items]) if (isMap(node) || isSeq(node)) node.flow = false
  return doc.toString({ lineWidth: 0 })
}

function read(file: string, text: string): Blocks {
  const plain = plainText(text)
  const { doc, list, lineAt } = parse(file, plain)
  const items = isSeq(list) ? list.items : []
  if (items.length > MAX_TASKS) throw tooManyTasks(file)
  if (isSeq(list) && list.flow) return read(file, unfolded(doc, list, plain).replaceAll('\n', lineEndOf(text)))

  const lines = linesOf(text)
  const blocks = items.map((item) => {
    const [from = 0, to = 0] = (isNode(item) && item.range) || []
    let start = lineAt(from) - 1
    while (start > 0 && !/^\s*-(\s|$)/.test(lines[start] ?? '')) start--
    let end = lineAt(Math.max(from, to - 1))
    const depth = lines[start]?.search(/\S/) ?? 0
    const isOutside = (line = ''): boolean => line.trim() === '' || line.search(/\S/) <= depth
    while (end > start + 1 && isOutside(lines[end - 1]) && !/^\s*\}/.test(lines[end - 1] ?? '')) end--
    return { start, end, task: taskOf(file, doc, item, start + 1) }
  })
  return { lines, blocks, firstPlace: lines.findIndex((line) => /^["']?tasks["']?\s*:/.test(line)) + 1 }
}

const marginOf = (lead: string): string => ' '.repeat(lead.length - lead.lastIndexOf('\n') - 1)

/** A task as its dash and an unindented mapping. */
function open(block: string): { lead: string; mapping: string } {
  const lead = DASH.exec(block)?.[0] ?? ''
  const margin = new RegExp(`^ {0,${marginOf(lead).length}}`, 'gm')
  return { lead, mapping: block.slice(lead.length).replace(margin, '') }
}

const close = (lead: string, mapping: string): string => lead + mapping.replace(/\n(?=[^\n])/g, `\n${marginOf(lead)}`)

function setKeys(block: string, values: Record<string, unknown>): string {
  const { lead, mapping } = open(block)
  const entries = Object.entries(values).filter(([, value]) => value !== undefined)
  if (!/^[{&]/.test(mapping))
    return close(
      lead,
      entries.reduce((text, [key, value]) => setKey(text, key, value), mapping),
    )
  const doc = parseDocument(mapping)
  for (const [key, value] of entries) doc.set(key, value)
  return close(lead, doc.toString({ lineWidth: 0 }))
}

const CODEC: BlockCodec = {
  read,
  update(block, { title, description }) {
    const keys = splitKeys(open(block).mapping)
    return setKeys(block, { title, [DESCRIPTION_KEYS.find((key) => keys.has(key)) ?? 'description']: description })
  },
  setDone: (block, completed) => setKeys(block, { completed }),
  setId: (block, id) => setKeys(block, { id: String(Number(id)) === id ? Number(id) : id }),
  nextId(taken, tasks) {
    const last = tasks.findLast((task) => task.id !== null)?.id
    return last ? idAfter(last, taken) : null
  },
  create(title, neighbour, twin) {
    const { lead, mapping } = open(neighbour ?? '  - ')
    const group = twin
      ? (splitKeys(mapping)
          .get('parallel_group')
          ?.replace(/\s*#.*/s, '\n') ?? '')
      : ''
    return close(lead, setKey(setKey('', 'title', title), 'completed', false) + group)
  },
  spaced: false,
  isRemark: (line) => line.trimStart().startsWith('#'),
  toParts(block) {
    const { lead, mapping } = open(block)
    return new Map([[LEAD, lead], ...withDoneKey(splitKeys(mapping), 'completed')])
  },
  fromParts: (parts) => close(parts.get(LEAD) ?? '', joinKeys(new Map([...parts].filter(([key]) => key !== LEAD)))),
}

export const ralphyFormat: Format = {
  // Ansible and other task runners use the same name for files whose tasks have no title.
  find: (files) =>
    ['tasks.yaml', 'tasks.yml'].filter((file) => {
      const text = exists(files, file) ? (readIfPossible(files, file) ?? '') : null
      if (text === null) return false
      const isEmpty = /^(tasks:(\[\])?)?$/.test(text.replace(/#.*|\s/g, ''))
      return isEmpty || text.includes('\0') || /\b(title|completed)["']?\s*:/.test(text)
    }),
  claims: (file) => /\.ya?ml$/i.test(file),
  read: (files, file) => ({
    tasks: read(file, readRequired(files, file)).blocks.map((block) => block.task),
    fields: ['title', 'description'],
  }),
  edit: (files, file, tasks) => new BlockEditor(files, file, tasks, CODEC),
  merge: (file, sides, context) => mergeBlocks(file, sides, context, CODEC),
  documents: (files, file) => toolDocuments(files, file, [beside(file, 'PRD.md')], []),
  folders: () => [],
  bookkeeping: (file) => [beside(file, '.ralphy/progress.txt')],
}
