import type { Node } from 'jsonc-parser'
import { exists, type PlanFiles, readIfPossible } from '../files'
import { beside, type Format, toolDocuments } from '../format'
import { JsonListEditor } from '../json/list-editor'
import { mergeTaskLists } from '../json/list-merge'
import { parseJson, propertyOf, scalarOf } from '../json/parse'
import { parseObject, setProperty } from '../json/patch'
import { type Layout, type Member, memberIndent, render, rewriteMembers, sourceOf } from '../json/splice'
import { type JsonShape, readTaskList } from '../json/task-list'
import { priorityWord } from '../json/vocabulary'

const PLAN_FILE = '.taskmaster/tasks/tasks.json'

const stateFile = (file: string): string => beside(file, '../state.json')
const textAt = (node: Node, key: string): string => scalarOf(propertyOf(node, [key])?.value) ?? ''
const subtasksOf = (entry: Node): Node[] => propertyOf(entry, ['subtasks'])?.value.children ?? []
const titleOf = (subtask: Node): string => scalarOf(subtask) ?? textAt(subtask, 'title')

/** A tagged file holds a list for each tag. The one in use is named in state.json. */
function currentTag(root: Node, files: PlanFiles, file: string): Node | undefined {
  if (root.type !== 'object' || propertyOf(root, ['tasks'])?.value.type === 'array') return undefined
  const state = readIfPossible(files, stateFile(file))
  const current = state?.trim() ? textAt(parseJson(stateFile(file), state), 'currentTag') : ''
  const tags = new Map((root.children ?? []).map(({ children = [] }) => [children[0]?.value as string, children[1]]))
  return [tags.get(current), tags.get('master'), ...tags.values()].find((tag) => propertyOf(tag, ['tasks']))
}

/** Subtasks that stay keep their bytes, a reworded one keeps its details, and a new one gets the next id. */
function setSubtasks(entry: string, titles: string[], layout: Layout): string {
  const list = propertyOf(parseObject(entry), ['subtasks'])?.value
  if (list?.type !== 'array') return setSubtasks(setProperty(entry, 'subtasks', [], layout), titles, layout)
  const old = list.children ?? []
  const unused = new Set(old)
  const take = (node: Node | undefined): Node | undefined => (node && unused.delete(node) ? node : undefined)
  const kept = titles.map((title) => take([...unused].find((node) => titleOf(node) === title)))
  let lastId = Math.max(0, ...old.map((node) => Number(textAt(node, 'id')) || 0))
  const members = titles.map((title, index): Member => {
    const node = kept[index] ?? take(old[index])
    const source = node && sourceOf(entry, node)
    if (node && source && (kept[index] || node.type === 'object')) {
      return { from: old.indexOf(node), source: kept[index] ? source : setProperty(source, 'title', title, layout) }
    }
    const subtask = { id: ++lastId, title, description: '', dependencies: [], details: '', status: 'pending' }
    return { source: render(subtask, layout, memberIndent(entry, list, layout)) }
  })
  return rewriteMembers(entry, list, members, layout)
}

const SHAPE: JsonShape = {
  listKey: 'tasks',
  template: {
    id: 0,
    title: '',
    description: '',
    details: '',
    testStrategy: '',
    priority: 'medium',
    dependencies: [],
    status: 'pending',
    subtasks: [],
  },
  holder: currentTag,
  fields: ['title', 'description', 'criteria', 'steps', 'priority', 'dependsOn'],
  read: (entry) => ({
    criteria: textAt(entry, 'testStrategy')
      .split(/\r?\n/)
      .filter((line) => line.trim() !== ''),
    steps: subtasksOf(entry).map(titleOf).filter(Boolean),
    details: textAt(entry, 'details'),
    optional: /^(cancelled|deferred)$/i.test(textAt(entry, 'status')),
  }),
  write(entry, field, value, layout) {
    if (field === 'priority' && typeof value === 'number') return setProperty(entry, field, priorityWord(value), layout)
    if (!Array.isArray(value) || field === 'dependsOn') return undefined
    return field === 'steps'
      ? setSubtasks(entry, value, layout)
      : setProperty(entry, 'testStrategy', value.join('\n'), layout)
  },
}

export const taskMasterFormat: Format = {
  find: (files) => [PLAN_FILE].filter((file) => exists(files, file)),
  claims: (file) => `/${file}`.endsWith(`/${PLAN_FILE}`),
  read(files, file) {
    const { entries, fields } = readTaskList(files, file, SHAPE)
    return { tasks: entries.map((entry) => entry.task), fields }
  },
  edit: (files, file, tasks) => new JsonListEditor(files, file, tasks, SHAPE),
  merge: (file, sides, context) => mergeTaskLists(file, sides, context, SHAPE),
  documents: (files, file) =>
    toolDocuments(
      files,
      file,
      ['prd.md', 'prd.txt', 'PRD.md'].map((name) => beside(file, '../docs', name)),
      [beside(file, '../docs')],
    ),
  folders: () => [],
  bookkeeping: (file) => [beside(file, '.'), stateFile(file), beside(file, '../reports')],
}
