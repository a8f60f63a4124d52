import { posix } from 'node:path'
import { exists, type PlanFiles, readRequired } from '../files'
import { beside, type Format, toolDocuments } from '../format'
import { type Checklist, type Dialect, type Item, readChecklist } from '../markdown/checklist'
import { ChecklistEditor } from '../markdown/checklist-editor'
import { mergeChecklists } from '../markdown/checklist-merge'
import type { ReadTask } from '../task-ids'

const LIST = 'tasks.md'

/** A tool that keeps a folder for each feature, with a numbered checklist beside its specification. */
interface Tool {
  home: string
  dialect: Dialect
  requirements: string
  /** Folders of design documents, besides the feature's own. */
  folders: (files: PlanFiles, file: string) => string[]
  /** What follows from where a task stands. */
  placed?: (item: Item) => Partial<ReadTask>
}

/** A label that opens emphasis which the title closes has to stay in the title. */
const whole = (label: string): string => (label.split('**').length % 2 === 1 ? label : '')

const SPEC_KIT_LABEL =
  /^(?:\[P\]\s+)?(?:\*\*|\[)?(T\d+[A-Za-z]?(?:[.-]\d+)*)\]?(?:\*\*)?[:.]?(?:\*\*)?(?:\s+|$)(?:\[P\](?:\*\*)?\s+)?/

/** `T001 [P] [US1] Title (depends on T012, T013)` */
const SPEC_KIT: Dialect = {
  read(text) {
    const [label = '', id = null] = SPEC_KIT_LABEL.exec(text) ?? []
    const needs = /\(depends on:? ([^()]{1,300})\)/i.exec(text)?.[1] ?? ''
    const parallel = label.includes('[P]') || /^(\[\w+\]\s*){0,3}\[P\]/.test(text.slice(label.length))
    const dependsOn = [...new Set(needs.match(/\bT\d+[a-z]?\b/g))].filter((other) => other !== id)
    return { label: whole(label), id, parallel, dependsOn }
  },
  newLabel: (id, neighbour, twin) => `${id} ${twin && neighbour?.task.parallel ? '[P] ' : ''}`,
  zero: 'T000',
}

/** `2. Title` and `2.1 Title`, after a star if the task is optional. A bare number may be a title's first word. */
function numbered(zero: string): Dialect {
  return {
    read(text) {
      const star = /^\\?\*\s+/.exec(text)?.[0] ?? ''
      const number = /^(?:\*\*)?(\d+[a-z]?(?=\.)(?:\.\d+[a-z]?)*)\.?(?:\*\*)?(?:\s+|$)/.exec(text.slice(star.length))
      return { label: star + whole(number?.[0] ?? ''), id: number?.[1] ?? null, optional: star !== '', parallel: false }
    },
    newLabel(id, neighbour, twin) {
      const star = twin ? /^\\?\*(?=\s)/.exec(neighbour?.label ?? '')?.[0] : undefined
      return `${star ? `${star} ` : ''}${id}${id.includes('.') ? '' : '.'} `
    },
    zero,
  }
}

/** `specs`, `.kiro/specs` or `openspec/changes`, wherever that is in the project. */
const homeOf = (file: string): string | undefined =>
  /(?:^|\/)(\.kiro\/specs|openspec\/changes|specs)\/[^/]+\/[^/]+$/.exec(file)?.[1]

function formatOf({ home, dialect, requirements, folders, placed }: Tool): Format {
  const load = (files: PlanFiles, file: string): Checklist =>
    readChecklist(file, readRequired(files, file), { dialect })
  const featureOf = (file: string): string => posix.basename(posix.dirname(file)).toLowerCase()
  const numberOf = (name: string): string | undefined => /^\d{3}(?=-)/.exec(name)?.[0]
  return {
    find: (files) =>
      files
        .list(home)
        .map((name) => `${home}/${name}/${LIST}`)
        .filter((file) => featureOf(file) !== 'archive' && exists(files, file)),
    claims: (file) => posix.basename(file) === LIST && homeOf(file) === home,
    // spec-kit lets several branches work on one feature, and matches them by its number.
    isFor: (file, branch) => featureOf(file) === branch || numberOf(featureOf(file)) === (numberOf(branch) ?? ''),
    read(files, file) {
      const { items, conflictLine } = load(files, file)
      const tasks = items.map((item) => ({ ...item.task, ...placed?.(item) }))
      return { tasks, fields: ['title', 'description'], conflictLine, childrenFirst: true }
    },
    edit: (files, file, tasks) => new ChecklistEditor(files, file, tasks, load, dialect),
    merge: (file, sides, context) => mergeChecklists(file, sides, context, load),
    documents: (files, file) =>
      toolDocuments(files, file, [beside(file, requirements)], [posix.dirname(file), ...folders(files, file)]),
    folders: () => [],
    bookkeeping: () => [],
  }
}

export const specKitFormat = formatOf({
  home: 'specs',
  dialect: SPEC_KIT,
  requirements: 'spec.md',
  folders: (_, file) => [beside(file, 'contracts'), beside(file, '../../.specify/memory')],
  placed: (item) => ({ stage: item.chapter }),
})

const outermost = (item: Item): Item => (item.parent ? outermost(item.parent) : item)

export const kiroFormat = formatOf({
  home: '.kiro/specs',
  dialect: numbered('0'),
  requirements: 'requirements.md',
  folders: (_, file) => [beside(file, '../../steering')],
  // The whole list stands under one heading. Its sections are the tasks that have subtasks.
  placed(item) {
    const { task, end, notesEnd } = outermost(item)
    return { section: end > notesEnd ? task.title : null }
  },
})

export const openSpecFormat = formatOf({
  home: 'openspec/changes',
  dialect: numbered('1.0'),
  requirements: 'proposal.md',
  folders: (files, file) => files.list(beside(file, 'specs')).map((name) => beside(file, 'specs', name)),
})
