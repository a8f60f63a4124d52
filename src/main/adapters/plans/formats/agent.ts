import { posix } from 'node:path'
import { exists } from '../files'
import { beside, documentAt, type Format, jsonText, markdownIn, rootOf } from '../format'
import { JsonListEditor } from '../json/list-editor'
import { mergeTaskLists } from '../json/list-merge'
import { type JsonShape, readTaskList } from '../json/task-list'
import { STARTER_TASK } from './starter'

const PLAN_FILE = '.agent/tasks.json'
const FIRST = { id: 'TASK-1', title: STARTER_TASK.title, category: 'setup' }
const FIRST_SPEC = '.agent/tasks/TASK-1.json'

const SHAPE: JsonShape = {
  listKey: 'tasks',
  template: {
    id: 'TASK-0',
    title: '',
    category: 'functional',
    specFilePath: '.agent/tasks/TASK-0.json',
    passes: false,
  },
  specRoot: (file) => rootOf(file, '.agent'),
}

const BOOKKEEPING = ['history', 'screenshots', 'tasks', 'logs', 'STRUCTURE.md']

/** Beside a plan that is anywhere else, folders named history or logs are the project's own. */
export const isInAgentFolder = (file: string): boolean => posix.basename(posix.dirname(file)) === '.agent'
export const historyFolder = (file: string): string => beside(file, 'history')
export const screenshotFolder = (file: string): string => beside(file, 'screenshots')

/** `.agent/tasks.json`: an index, with a spec file for each task. */
export const agentFormat: Format = {
  find: (files) => [PLAN_FILE].filter((file) => exists(files, file)),
  claims: (file) => posix.basename(file) === 'tasks.json',
  read(files, file) {
    const { entries, fields } = readTaskList(files, file, SHAPE)
    return { tasks: entries.map((entry) => entry.task), fields }
  },
  edit: (files, file, tasks) => new JsonListEditor(files, file, tasks, SHAPE),
  merge: (file, sides, context) => mergeTaskLists(file, sides, context, SHAPE),
  documents(files, file) {
    const main = [
      documentAt(files, 'prd', beside(file, 'prd/PRD.md')),
      documentAt(files, 'summary', beside(file, 'prd/SUMMARY.md')),
      documentAt(files, 'prompt', beside(file, 'PROMPT.md')),
      documentAt(files, 'steering', beside(file, 'STEERING.md')),
      documentAt(files, 'log', beside(file, 'logs/LOG.md')),
    ]
    const skills = files.list(beside(file, 'skills')).map((name) => `skills/${name}/SKILL.md`)
    return [
      ...main,
      ...markdownIn(files, 'spec', beside(file, 'prd')).filter((spec) => !main.some((doc) => doc.file === spec.file)),
      ...['STRUCTURE.md', ...skills]
        .map((name) => documentAt(files, 'guide', beside(file, name)))
        .filter((doc) => doc.exists),
    ]
  },
  folders: (file) => [beside(file, 'tasks')],
  bookkeeping: (file) => (isInAgentFolder(file) ? BOOKKEEPING.map((name) => beside(file, name)) : []),
  startingFiles: (promptFor) => ({
    [FIRST_SPEC]: jsonText({
      ...FIRST,
      description: STARTER_TASK.description,
      acceptanceCriteria: STARTER_TASK.criteria,
      steps: [],
      dependencies: [],
    }),
    [PLAN_FILE]: jsonText([{ ...FIRST, specFilePath: FIRST_SPEC, passes: false }]),
    '.agent/PROMPT.md': promptFor(PLAN_FILE, '.agent/logs/LOG.md'),
    '.agent/prd/PRD.md': '# Product requirements\n\n## Problem\n\n## Users\n\n## Requirements\n\n## Out of scope\n',
    '.agent/prd/SUMMARY.md': '# Project summary\n',
    '.agent/STEERING.md': '',
    '.agent/logs/LOG.md': '# Progress log\n',
  }),
}
