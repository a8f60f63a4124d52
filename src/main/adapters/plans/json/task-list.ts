import { posix } from 'node:path'
import type { Node } from 'jsonc-parser'
import type { TaskFields } from '@shared/model/plan'
import type { Field } from '../editing/editor'
import { PlanFault } from '../fault'
import { type PlanFiles, readRequired } from '../files'
import { type ReadTask, readTask } from '../task-ids'
import { lineCounter, parseJson, type Property, propertyOf, scalarOf } from './parse'
import type { Layout } from './splice'
import { dependenciesOf, descriptionProperty, isDone, KEYS, priorityOf, textsOf } from './vocabulary'

const FIELDS: Field[] = ['title', 'description', 'criteria', 'steps', 'priority', 'dependsOn']

/** What sets one JSON format apart from the others. */
export interface JsonShape {
  /** The key that its tasks stand under, when they are not the whole file. */
  listKey: string
  /** A blank entry as the format's own tools write it. It stands in for the entries of an empty list. */
  template: Record<string, unknown>
  /** For a format whose tasks have a file each: the folder that pointers to them are relative to. */
  specRoot?(file: string): string
  /** The object that holds the list, where that is not the whole file. */
  holder?(root: Node, files: PlanFiles, file: string): Node | undefined
  /** For a format with a schema: the fields that it has, whatever the file shows. */
  fields?: Field[]
  /** What the format says of a task in keys or words of its own. */
  read?(entry: Node): Partial<ReadTask>
  /** The entry with such a field set, or undefined for a field that is written as usual. */
  write?(entry: string, field: Field, value: TaskFields[Field], layout: Layout): string | undefined
}

export interface Spec {
  file: string
  /** Null while the file that the entry points to does not exist. */
  text: string | null
  /** Null for a Markdown spec. */
  root: Node | null
}

export interface Entry {
  node: Node
  spec: Spec | null
  task: ReadTask
}

export interface TaskList {
  file: string
  text: string
  root: Node
  list: Node
  entries: Entry[]
  /** The entries that show the file's habits: its own, or else the format's template. */
  models: Node[]
  fields: Field[]
}

export function fieldProperty(entry: Node, field: Field): Property | undefined {
  return field === 'description' ? descriptionProperty(entry) : propertyOf(entry, KEYS[field])
}

/** Where an entry says its spec is. `file` often names source code instead, so it counts only for a file in tasks/. */
export function specPointer(entry: Node): Property | undefined {
  const pointer = propertyOf(entry, KEYS.spec)
  const path = scalarOf(pointer?.value) ?? ''
  if (pointer?.key === 'file' && !/^(\.\/)?(\.agent\/)?tasks[\\/]/.test(path)) return undefined
  return /^[^\n]{1,300}\.(json|md)$/.test(path) ? pointer : undefined
}

/** The files that a pointer may mean, the likeliest first. */
export function specCandidates(planFile: string, root: string, pointer: string): string[] {
  const path = pointer.replaceAll('\\', '/')
  const bases = path.startsWith('tasks/') ? [posix.dirname(planFile), root] : [root, posix.dirname(planFile)]
  return [...new Set([...bases, '.'].map((base) => posix.join(base, path)))].filter((file) => !file.startsWith('../'))
}

function specReader(files: PlanFiles, planFile: string, shape: JsonShape): (entry: Node) => Spec | null {
  const root = shape.specRoot?.(planFile)
  if (root === undefined) return () => null
  const folder = posix.join(posix.dirname(planFile), 'tasks')
  const inFolder = new Set(files.list(folder))
  return (entry) => {
    const pointer = scalarOf(specPointer(entry)?.value)
    const byId = `${scalarOf(propertyOf(entry, KEYS.id)?.value)}.json`
    const candidates = pointer
      ? specCandidates(planFile, root, pointer)
      : inFolder.has(byId)
        ? [`${folder}/${byId}`]
        : []
    for (const file of candidates) {
      const text = files.read(file)
      if (text !== null) return { file, text, root: file.endsWith('.json') ? parseJson(file, text) : null }
    }
    return candidates[0] ? { file: candidates[0], text: null, root: null } : null
  }
}

/** Earlier iterations leave what they learned here. */
function notesOf(entry: Node): string {
  const notes = textsOf(propertyOf(entry, KEYS.notes)?.value).join('\n')
  return notes && `Notes: ${notes}`
}

function taskOf(node: Node, spec: Spec | null, line: number): ReadTask {
  const valueOf = (field: Field): Node | undefined =>
    (fieldProperty(node, field) ?? propertyOf(spec?.root, KEYS[field]))?.value
  const id = scalarOf(propertyOf(node, KEYS.id)?.value)?.trim() || null
  return readTask({
    id,
    title: scalarOf(valueOf('title')) || (id ?? scalarOf(valueOf('description')) ?? ''),
    description: scalarOf(valueOf('description')) ?? (spec?.root ? null : spec?.text) ?? '',
    criteria: textsOf(valueOf('criteria')),
    steps: textsOf(valueOf('steps')),
    priority: priorityOf(valueOf('priority')),
    dependsOn: dependenciesOf(valueOf('dependsOn')),
    done: isDone(propertyOf(node, KEYS.done)?.value),
    section: scalarOf(propertyOf(node, KEYS.section)?.value),
    details: notesOf(node),
    specFile: spec && spec.text !== null ? spec.file : null,
    line,
  })
}

function storableFields(models: Node[], shape: JsonShape): Field[] {
  const pointers = shape.specRoot ? models.map((model) => scalarOf(specPointer(model)?.value) ?? '') : []
  const inSpecs: Field[] = pointers.some((path) => path.endsWith('.json'))
    ? ['description', 'criteria', 'steps', 'dependsOn']
    : pointers.some((path) => path.endsWith('.md'))
      ? ['description']
      : []
  return FIELDS.filter(
    (field) => field === 'title' || inSpecs.includes(field) || models.some((model) => fieldProperty(model, field)),
  )
}

function findList(root: Node, preferredKey: string): Node | undefined {
  const candidates = [root, ...[preferredKey, ...KEYS.list].map((key) => propertyOf(root, [key])?.value)]
  const lists = candidates.filter((node) => node?.type === 'array')
  return lists.find((list) => list?.children?.length) ?? lists[0]
}

export function readTaskList(files: PlanFiles, file: string, shape: JsonShape): TaskList {
  const text = readRequired(files, file)
  const root = parseJson(file, text)
  const lineAt = lineCounter(text)
  const list = findList(shape.holder?.(root, files, file) ?? root, shape.listKey)
  if (!list) {
    const complaint = `no task list found. Make the file an array of tasks, or put one under "${shape.listKey}".`
    throw new PlanFault('invalid', file, lineAt(root.offset), complaint)
  }
  const specOf = specReader(files, file, shape)
  const nodes = list.children ?? []
  const entries = nodes.map((node) => {
    const line = lineAt(node.offset)
    if (!propertyOf(node, [...KEYS.title, ...KEYS.id])) {
      throw new PlanFault('invalid', file, line, 'this is not a task. Make it an object with a "title".')
    }
    const spec = specOf(node)
    const task = { ...taskOf(node, spec, line), ...shape.read?.(node) }
    if (task.id === null && task.title.trim() === '') {
      throw new PlanFault('invalid', file, line, 'this task has no title or id. Write one, or remove the task.')
    }
    return { node, spec, task }
  })
  const models = nodes.length > 0 ? nodes : [parseJson(file, JSON.stringify(shape.template))]
  return { file, text, root, list, entries, models, fields: shape.fields ?? storableFields(models, shape) }
}
