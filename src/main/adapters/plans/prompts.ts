import type { Plan, PlanDocument, PlanFormat } from '@shared/model/plan'
import type { Mode } from '@shared/model/settings'
import coding from '../../../../resources/prompts/feature-coding.md?raw'
import initializer from '../../../../resources/prompts/feature-initializer.md?raw'
import implement from '../../../../resources/prompts/implement.md?raw'
import refactor from '../../../../resources/prompts/refactor.md?raw'
import review from '../../../../resources/prompts/review.md?raw'
import rules from '../../../../resources/prompts/rules.md?raw'
import standalone from '../../../../resources/prompts/standalone.md?raw'
import test from '../../../../resources/prompts/test.md?raw'
import type { PlanFiles } from './files'
import { beside } from './format'
import { withoutFrontMatter } from './other-runners/plugin-state'
import { FORMATS } from './registry'

const MODES: Record<Mode, string> = { implement, refactor, review, test }
const MAX_LISTED_DOCUMENTS = 30

const TICK: Record<PlanFormat, string> = {
  agent: 'Mark the task done in {{plan}}, the way finished tasks are marked there (usually `"passes": true`).',
  prd: 'Mark the story done in {{plan}}, the way finished ones are marked there (usually `"passes": true`).',
  features: 'Mark the feature as passing in {{plan}} (usually `"passes": true`).',
  checklist: "Tick the task's box in {{plan}}, and leave its wording as it is.",
  'spec-kit': "Tick the task's box in {{plan}}, and leave its id and wording as they are.",
  kiro: "Tick the task's box in {{plan}}, and leave its number and wording as they are.",
  openspec: "Tick the task's box in {{plan}}, and leave its number and wording as they are. Do not archive the change.",
  'task-master': 'Set `"status": "done"` on the task and its subtasks in {{plan}}.',
  backlog:
    "In the task's own file in {{plan}}, tick its criteria and set its `status` to Done. Leave the file where it is.",
  beads: 'Close the issue with `bd close ID`, then run `bd export -o {{plan}}`. Do not edit that file by hand.',
  ralphex:
    "Tick every box under the task's heading in {{plan}}, adding one if it has none. Leave the file where it is.",
  ralphy: 'Set `completed: true` on the task in {{plan}}, and leave the rest of the file as it is.',
  issues: 'Plan to end your final message with the tag that the brief gives for the issue. No file marks it done.',
  prompt: 'Bring {{plan}} up to date with what you finished, if it tracks progress.',
}

const WORTH_READING: Partial<Record<PlanDocument['role'], string>> = {
  summary: 'the project in brief',
  prd: 'the requirements',
  spec: 'a specification',
  guide: 'how things are done here',
  log: 'what earlier iterations did and learned',
}

function fill(parts: string[], format: PlanFormat, values: Record<string, string>): string {
  return parts
    .join('\n')
    .replaceAll('{{tick}}', TICK[format])
    .replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '')
}

/** How an agent marks a task done in this plan. */
export function tickInstruction(plan: Pick<Plan, 'format' | 'file'>): string {
  return fill([TICK[plan.format]], plan.format, { plan: plan.file })
}

/** Our prompt for a plan. The task and the tags are not in it: the engine's brief follows with those. */
export function ownPrompt(plan: Plan, mode: Mode): string {
  const fileOf = (role: PlanDocument['role']): string | undefined =>
    plan.documents.find((doc) => doc.role === role)?.file
  const documents = plan.documents
    .filter((doc) => doc.exists && doc.file !== plan.file && WORTH_READING[doc.role])
    .slice(0, MAX_LISTED_DOCUMENTS)
    .map((doc) => `\n- ${doc.file}: ${WORTH_READING[doc.role]}`)
  const values = {
    plan: plan.format === 'issues' ? 'The issue in the brief below' : plan.file,
    documents: documents.join(''),
    log: fileOf('log') ?? fileOf('guide') ?? 'your commit message',
    spec: fileOf('prd') ?? plan.file,
    init: beside(plan.file, 'init.sh'),
  }
  if (plan.needsInitializer) return fill([initializer], plan.format, values)
  return fill([plan.format === 'features' && mode === 'implement' ? coding : MODES[mode], rules], plan.format, values)
}

/** The repository's own prompt, read afresh; null when it has none. */
export function repoPrompt(files: PlanFiles, plan: Plan): string | null {
  // A prompt file is written for working through the list, which does not exist yet.
  if (plan.needsInitializer) return null
  const prompt = FORMATS[plan.format].documents(files, plan.file).find((doc) => doc.role === 'prompt' && doc.exists)
  const text = withoutFrontMatter((prompt && files.read(prompt.file)) ?? '').replace(/^\uFEFF/, '')
  return text.trim() === '' ? null : text
}

/** The files of a new plan. Its prompt also works with the format's own script, which sends no brief. */
export function startingFiles(format: PlanFormat): Record<string, string> {
  const starting = FORMATS[format].startingFiles?.((plan, log) =>
    fill([implement, rules, standalone], format, { plan, log, documents: `\n- ${log}: ${WORTH_READING.log}` }),
  )
  return starting ?? {}
}
