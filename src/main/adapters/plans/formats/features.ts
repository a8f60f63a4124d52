import { posix } from 'node:path'
import appSpec from '../../../../../resources/prompts/app-spec.md?raw'
import { exists, overlayFiles, type PlanFiles } from '../files'
import { beside, documentAt, type Format } from '../format'
import { JsonListEditor } from '../json/list-editor'
import { mergeTaskLists } from '../json/list-merge'
import { type JsonShape, readTaskList } from '../json/task-list'

const PLAN_FILE = 'feature_list.json'
const SPEC_FILE = 'app_spec.txt'

const SHAPE: JsonShape = {
  listKey: 'features',
  template: { category: 'functional', description: '', steps: [], passes: false },
}

const needsInitializer = (files: PlanFiles, file: string): boolean =>
  files.read(file) === null && exists(files, beside(file, SPEC_FILE))

/** A list that the initializer has yet to write reads as an empty one. */
const withList = (files: PlanFiles, file: string): PlanFiles =>
  needsInitializer(files, file) ? overlayFiles(files, { [file]: '[]\n' }) : files

/** `feature_list.json`: end-to-end features that start out failing, built from a spec by a first iteration. */
export const featuresFormat: Format = {
  find: (files) => (exists(files, PLAN_FILE) || exists(files, SPEC_FILE) ? [PLAN_FILE] : []),
  claims: (file) => posix.basename(file) === PLAN_FILE,
  read(files, file) {
    const { entries, fields } = readTaskList(withList(files, file), file, SHAPE)
    return { tasks: entries.map((entry) => entry.task), fields, needsInitializer: needsInitializer(files, file) }
  },
  edit: (files, file, tasks) => new JsonListEditor(withList(files, file), file, tasks, SHAPE),
  merge: (file, sides, context) => mergeTaskLists(file, sides, context, SHAPE),
  documents: (files, file) => [
    documentAt(files, 'prd', beside(file, SPEC_FILE)),
    documentAt(files, 'prompt', beside(file, 'PROMPT.md')),
    documentAt(files, 'log', beside(file, 'claude-progress.txt')),
    ...[documentAt(files, 'guide', beside(file, 'init.sh'))].filter((doc) => doc.exists),
  ],
  folders: () => [],
  bookkeeping: () => [],
  startingFiles: () => ({ [SPEC_FILE]: appSpec, 'claude-progress.txt': '# Progress log\n' }),
}
