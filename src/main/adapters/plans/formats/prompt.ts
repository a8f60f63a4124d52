import { posix } from 'node:path'
import { NightloopError } from '@shared/errors'
import goal from '../../../../../resources/prompts/goal.md?raw'
import { exists, readRequired } from '../files'
import { documentAt, type Format } from '../format'
import { PLUGIN_FILE } from '../other-runners/plugin-state'
import { checklistFormat, supportingDocuments } from './checklist'

export const isPrompt = (file: string): boolean => /^(prompt(_\w+)?|ralph-loop\.local)\.md$/i.test(posix.basename(file))

/** A prompt and no tasks. Its file is the prompt itself, or a Markdown plan without checkboxes. */
export const promptFormat: Format = {
  find: (files) => ['PROMPT.md', '.ralph/PROMPT.md', PLUGIN_FILE].filter((file) => exists(files, file)),
  claims: isPrompt,
  read(files, file) {
    readRequired(files, file)
    return { tasks: [], fields: [] }
  },
  edit(_files, file) {
    throw new NightloopError('usage', `${file} is a prompt and holds no tasks. Start a plan to have a task list.`)
  },
  documents: (files, file) =>
    isPrompt(file)
      ? [documentAt(files, 'prompt', file), ...supportingDocuments(files, file).filter((doc) => doc.exists)]
      : [documentAt(files, 'prd', file), ...checklistFormat.documents(files, file).filter((doc) => doc.role !== 'prd')],
  folders: () => [],
  bookkeeping: (file) => checklistFormat.bookkeeping(file),
  startingFiles: () => ({ 'PROMPT.md': goal }),
}
