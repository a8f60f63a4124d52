import { posix } from 'node:path'
import type { Plan } from '@shared/model/plan'
import { exists, type PlanFiles, readIfPossible, type Texts } from '../files'
import { beside, documentAt, type Format, jsonText, markdownIn } from '../format'
import { JsonListEditor } from '../json/list-editor'
import { propertyOf, scalarOf } from '../json/parse'
import { type JsonShape, readTaskList } from '../json/task-list'
import { localStamp } from '../local-stamp'
import { STARTER_TASK } from './starter'

const LOG_TITLE = '# Ralph Progress Log\n'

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

/** The plan file as it was last run. */
export interface PreviousPlan {
  branch: string
  text: string
}

/** When the plan names a new branch, moves the last plan and its log to archive/<date>-<old branch>/. */
export function archivePrevious(files: PlanFiles, plan: Plan, previous: PreviousPlan | null, today: Date): Texts {
  if (plan.branch === null) return {}
  const marker = beside(plan.file, '.last-branch')
  const log = beside(plan.file, 'progress.txt')
  // The marker is the shell script's record. When it is current, that script has already started the new log.
  const marked = readIfPossible(files, marker)?.trim() || null
  const oldPlan = previous && previous.branch !== plan.branch ? previous : null
  const logBranch = marked ?? oldPlan?.branch ?? plan.branch
  const oldLog = logBranch === plan.branch ? null : files.read(log)

  const name = (oldPlan?.branch ?? logBranch).replace(/^ralph\//, '').replace(/[^\p{L}\p{N}._-]+/gu, '-')
  const base = beside(plan.file, 'archive', `${localStamp(today).date}-${name}`)
  let folder = base
  for (let n = 2; exists(files, folder); n++) folder = `${base}-${n}`

  const texts: Texts = {}
  if (oldPlan) texts[`${folder}/${posix.basename(plan.file)}`] = oldPlan.text
  if (oldLog !== null) {
    texts[`${folder}/progress.txt`] = oldLog
    texts[log] = `${LOG_TITLE}Started: ${today.toString()}\n---\n`
  }
  if (marked !== null && marked !== plan.branch) texts[marker] = `${plan.branch}\n`
  return texts
}
