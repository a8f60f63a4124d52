import { posix } from 'node:path'
import { exists, type PlanFiles, readIfPossible } from '../files'
import { beside, documentAt, type Format, jsonText, markdownIn } from '../format'
import { JsonListEditor } from '../json/list-editor'
import { propertyOf, scalarOf } from '../json/parse'
import { mergeTaskLists } from '../json/list-merge'
import { type JsonShape, readTaskList } from '../json/task-list'
import { STARTER_TASK } from './starter'

export const LOG_TITLE = '# Ralph Progress Log\n'

const SHAPE: JsonShape = {
  listKey: 'userStories',
  template: { id: 'US-000', title: '', description: '', acceptanceCriteria: [], priority: 0, passes: false, notes: '' },
}

/** CLAUDE.md is the loop's prompt only if it speaks of the plan; otherwise it is the project's notes for Claude. */
function promptCandidates(files: PlanFiles, file: string): string[] {
  const claude = beside(file, 'CLAUDE.md')
  const text = exists(files, claude) ? (readIfPossible(files, claude) ?? '') : ''
  const isPrompt = text.includes(posix.basename(file)) && text.includes('<promise>')
  return [beside(file, 'prompt.md'), beside(file, 'PROMPT.md'), ...(isPrompt ? [claude] : [])]
}

/** `prd.json`: user stories with priorities, worked on a branch of their own. */
export const prdFormat: Format = {
  find: (files) => ['prd.json', 'scripts/ralph/prd.json', 'ralph/prd.json'].filter((file) => exists(files, file)),
  claims: (file) => posix.basename(file) === 'prd.json',
  read(files, file) {
    const { root, entries, fields } = readTaskList(files, file, SHAPE)
    const branch = scalarOf(propertyOf(root, ['branchName'])?.value)?.trim() || null
    return { tasks: entries.map((entry) => entry.task), fields, branch }
  },
  edit: (files, file, tasks) => new JsonListEditor(files, file, tasks, SHAPE),
  merge: (file, sides, context) => mergeTaskLists(file, sides, context, SHAPE),
  documents(files, file) {
    const sources = markdownIn(files, 'prd', 'tasks').filter((doc) => doc.file.startsWith('tasks/prd'))
    return [
      ...(sources.length > 0 ? sources : [documentAt(files, 'prd', 'tasks/prd.md', 'PRD.md')]),
      documentAt(files, 'prompt', ...promptCandidates(files, file)),
      documentAt(files, 'log', beside(file, 'progress.txt')),
    ]
  },
  folders: () => [],
  bookkeeping: (file) => [beside(file, 'archive'), beside(file, '.last-branch')],
  startingFiles: (promptFor) => ({
    'prd.json': jsonText({
      project: '',
      description: '',
      userStories: [
        {
          ...SHAPE.template,
          id: 'US-001',
          title: STARTER_TASK.title,
          description: STARTER_TASK.description,
          acceptanceCriteria: STARTER_TASK.criteria,
          priority: 1,
        },
      ],
    }),
    'prompt.md': promptFor('prd.json', 'progress.txt'),
    'progress.txt': LOG_TITLE,
  }),
}
