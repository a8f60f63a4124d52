import { NightloopError } from '@shared/errors'
import type { Plan, Task } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import type { Assignment } from '@main/rules/assignment'
import { unacceptedWorkOf } from '@main/rules/checkout-state'
import { describeSandbox } from '@main/adapters/sandboxes/describe'
import { composePrompt } from '@main/rules/brief'
import { ownPrompt, repoPrompt, tickInstruction, type PlanFiles } from '@main/adapters/plans'
import type { Checkout } from '../checkout/checkout'
import { readDocument } from '../plan/documents'
import { alsoAssigned } from '../project/situation'

export function readNamedPrompt(files: PlanFiles, file: string): string {
  const text = files.read(file)
  if (text === null) throw new NightloopError('usage', `The prompt file ${file} does not exist. Check its name.`)
  return text
}

/** What the next iteration is sent. */
export function promptFor(
  checkout: Checkout,
  settings: RepoSettings,
  plan: Plan,
  assignment: Assignment,
  commands: string[],
  beside: Task[] | null = null,
): string {
  const { steering, tasks } = checkout.project
  const { accepted } = checkout.state.value
  const summary = plan.documents.find(({ role }) => role === 'summary')
  const record = tasks.get(plan, assignment.task?.id ?? null)
  const also = alsoAssigned(checkout, settings, plan, assignment.task?.id ?? null)
  const notes = [record, ...also.map(({ id }) => tasks.get(plan, id))].flatMap((one) => one.notes)
  return composePrompt({
    projectDir: checkout.path,
    prompt: basePrompt(checkout.plan.files(), settings, plan),
    plan,
    assignment,
    also,
    howToTick: tickInstruction(plan),
    steering: steering.notesFor(checkout).map(({ text }) => text),
    summary: summary ? readDocument(checkout, summary.file) : null,
    record: { ...record, notes, allowTestChanges: record.allowTestChanges || settings.allowTestChanges },
    remark: steering.remark,
    workInCheckout: unacceptedWorkOf(checkout.state.value) !== null,
    sandbox: describeSandbox(settings),
    beside,
    timeoutMs: settings.timeoutMs,
    commands,
    checks: accepted?.checks.filter(({ command }) => commands.includes(command)) ?? [],
    protect: settings.protect,
    completionPromise: settings.completionPromise,
  })
}

/** A repository's own prompt is written for implementing, so another mode follows it with ours. */
function basePrompt(files: PlanFiles, { prompt, mode }: RepoSettings, plan: Plan): string {
  const theirs = prompt === null ? repoPrompt(files, plan) : readNamedPrompt(files, prompt)
  const ours = theirs === null || mode !== 'implement' ? ownPrompt(plan, mode) : null
  return [theirs, ours].filter((text) => text !== null).join('\n\n')
}
