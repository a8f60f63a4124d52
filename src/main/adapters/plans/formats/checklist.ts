import { posix } from 'node:path'
import type { PlanDocument } from '@shared/model/plan'
import { PlanFault } from '../fault'
import { exists, type PlanFiles, readRequired } from '../files'
import { beside, documentAt, type Format, markdownIn, rootOf } from '../format'
import { type Checklist, readChecklist } from '../markdown/checklist'
import { ChecklistEditor } from '../markdown/checklist-editor'
import { mergeChecklists } from '../markdown/checklist-merge'
import { readRalphrc } from '../other-runners/ralphrc'
import { STARTER_TASK } from './starter'

const PLAN_FILES = [
  '.ralph/fix_plan.md',
  '.ralph/@fix_plan.md',
  'fix_plan.md',
  '@fix_plan.md',
  'IMPLEMENTATION_PLAN.md',
]

function load(files: PlanFiles, file: string): Checklist {
  const optionalSections = readRalphrc(files, rootOf(file, '.ralph')).get('OPTIONAL_SECTIONS')?.split(',')
  return readChecklist(file, readRequired(files, file), { optionalSections })
}

/** Without checkboxes a file is taken for a prompt, whose agent is believed when it says that it has finished. */
function refuseStructured(file: string): void {
  const kind = /\.(toml|csv|tsv|xml|ini|xlsx|ods|db|sqlite3?|org)$/i.exec(file)?.[1]
  if (!kind) return
  const complaint = `is a .${kind} file, from which Nightloop cannot read tasks. Keep them in Markdown, JSON or YAML.`
  throw new PlanFault('invalid', file, null, complaint)
}

/** The guide and specs that Markdown plans and bare prompts keep beside them. */
export function supportingDocuments(files: PlanFiles, file: string): PlanDocument[] {
  const guide = documentAt(files, 'guide', ...['AGENT.md', '@AGENT.md', 'AGENTS.md'].map((name) => beside(file, name)))
  return [...markdownIn(files, 'spec', beside(file, 'specs')), guide]
}

/** `fix_plan.md` and its kin: Markdown in which every checkbox is a task. */
export const checklistFormat: Format = {
  find: (files) => PLAN_FILES.filter((file) => exists(files, file)),
  claims: (file) => /\.(md|markdown)$/i.test(file),
  read(files, file) {
    const { items, conflictLine } = load(files, file)
    if (items.length === 0) refuseStructured(file)
    return { tasks: items.map((item) => item.task), fields: ['title', 'description'], conflictLine }
  },
  edit: (files, file, tasks) => new ChecklistEditor(files, file, tasks, load),
  merge: (file, sides, context) => mergeChecklists(file, sides, context, load),
  documents: (files, file) =>
    [
      documentAt(files, 'prd', beside(file, 'specs/PRD.md'), beside(file, 'PRD.md')),
      documentAt(files, 'prompt', beside(file, 'PROMPT.md'), beside(file, 'PROMPT_build.md')),
      ...supportingDocuments(files, file),
    ].filter((doc, index, all) => doc.file !== file && (index === 0 || doc.file !== all[0]?.file)),
  folders: () => [],
  bookkeeping: (file) => (posix.basename(posix.dirname(file)) === '.ralph' ? [beside(file, 'logs')] : []),
  startingFiles: (promptFor) => ({
    'fix_plan.md': [
      '# Plan\n\n## Tasks\n',
      `- [ ] ${STARTER_TASK.title}`,
      ...STARTER_TASK.criteria.map((criterion) => `  - ${criterion}`),
      '\n## Optional\n\n## Notes\n',
    ].join('\n'),
    'PROMPT.md': promptFor('fix_plan.md', 'the Notes section of fix_plan.md'),
    'AGENT.md': '# How to build, run and test this project\n',
  }),
}
