import { formatDuration } from '@shared/format'
import type { CheckResult } from '@shared/model/iteration'
import { type Plan, type Task, ToolFormat } from '@shared/model/plan'
import type { TaskRecord } from '@shared/model/status'
import type { Assignment } from './assignment'
import { failingChecks } from './verdict'

/** Enough for a stack trace and a summary, without crowding the task out of the agent's context. */
const OUTPUT_TAIL_CHARS = 6000
const MAX_DOCUMENTS = 20

export interface BriefFacts {
  projectDir: string
  /** The repository's own prompt, or ours. */
  prompt: string
  plan: Plan
  assignment: Assignment
  /** The tasks to finish after the assigned one. */
  also: Task[]
  howToTick: string
  steering: string[]
  summary: string | null
  record: Pick<TaskRecord, 'notes' | 'feedback' | 'allowTestChanges'> & { asideRef?: string }
  /** An earlier attempt's work lies in the checkout. */
  workInCheckout: boolean
  /** What the sandbox allows, in sentences. */
  sandbox: string[]
  timeoutMs: number
  /** Null outside a lane. In one, the tasks of the other lanes. */
  beside: Task[] | null
  /** Said to the next iteration whatever its task. */
  remark: string | null
  commands: string[]
  /** At the last accepted state. */
  checks: CheckResult[]
  protect: string[]
  completionPromise: string | null
}

/** All that an agent is sent. */
export function composePrompt(facts: BriefFacts): string {
  const sections = [
    `PROJECT_ROOT=${facts.projectDir}`,
    facts.prompt.trim(),
    '# Brief for this iteration\n\nWhere this brief and the text above disagree, follow the brief.',
    section('Steering from the user: do this first', facts.steering.join('\n\n')),
    section('The project', facts.summary?.trim()),
    section('Your work', describeAssignment(facts)),
    section('What the user has said about it', facts.record.notes.map(describeNote).join('\n\n')),
    section('The last attempt', describeLastAttempt(facts)),
    section('Other agents', describeLanes(facts)),
    section('Where you work', describeSurroundings(facts)),
    section('How your work is judged', describeRules(facts)),
    section('How to end', describeTags(facts)),
  ]
  return `${sections.filter(Boolean).join('\n\n')}\n`
}

export function describeFailures(checks: CheckResult[]): string {
  return failingChecks(checks)
    .map(({ command, status, output }) => {
      const verb = status === 'timed-out' ? 'timed out' : 'failed'
      return `\`${command}\` ${verb}. Its output ended with:\n\n${fenced(output.slice(-OUTPUT_TAIL_CHARS))}`
    })
    .join('\n\n')
}

export function describeTask(task: Task): string {
  return [
    `${task.id}: ${task.title}`,
    task.description === task.title ? '' : task.description.trim(),
    task.details,
    list('It is done when:', task.criteria),
    list('Steps:', task.steps),
    task.specFile && `The full specification is in ${task.specFile}.`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** A fence longer than any run of backticks inside, so that the text cannot close it. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text.trim()}\n${fence}`
}

function describeTasks(task: Task, { also, plan, howToTick }: BriefFacts): string {
  if (plan.format === 'issues')
    return `${describeTask(task)}\n\nWork on this issue alone, and commit. Do not push. You cannot reach the forge, and need not.`
  const isTools = ToolFormat.safeParse(plan.format).success
  const documents = plan.documents.filter(({ role, exists }) => isTools && exists && ['prd', 'spec'].includes(role))
  return [
    ...[task, ...also].map(describeTask),
    list(
      'Read what bears on it in the specification and design:',
      documents.slice(0, MAX_DOCUMENTS).map(({ file }) => file),
    ),
    also.length === 0
      ? `Work on this task alone. When it is really done, mark it done in ${plan.file} and commit. Do not push.`
      : `Work on these ${also.length + 1} tasks, in this order, and on no other. Mark each one done in ${plan.file} when it really is, and commit. Do not push.`,
    isTools && howToTick,
  ]
    .filter(Boolean)
    .join('\n\n')
}

function describeAssignment(facts: BriefFacts): string {
  const { assignment, plan } = facts
  switch (assignment.kind) {
    case 'task':
      return describeTasks(assignment.task, facts)
    case 'initialize':
      return `Set the project up and write ${plan.file}, as described above. Build no feature yet. Commit, and do not push.`
    case 'prompt':
      return 'Do the next piece of the work described above, and commit it. Do not push.'
    case 'steering':
      return 'There is no task to pick. Do what the steering asks, and commit. Do not push.'
    case 'repair':
      return 'The planned work is done, but a check below still fails. Fix its cause, and commit. Do not push.'
  }
}

function describeNote({ question, text }: TaskRecord['notes'][number]): string {
  return question === null ? text : `Asked: ${question}\nThe user’s answer: ${text}`
}

function describeLastAttempt({ record: { feedback, asideRef }, workInCheckout, remark }: BriefFacts): string {
  const whereabouts = workInCheckout
    ? 'Its work is still in the checkout: look at git status and the log, and go on from there, building on its work. Commit all of it that belongs to the task.'
    : asideRef && `That work has been taken off the branch. To look at it: git diff HEAD ${asideRef}`
  const attempt = [feedback, whereabouts].filter(Boolean).join(feedback?.includes('\n') ? '\n\n' : ' ')
  return [attempt, remark].filter(Boolean).join('\n\n')
}

function describeLanes({ beside }: BriefFacts): string {
  if (beside === null) return ''
  return [
    'Other agents work on this plan at the same time, each in a worktree of its own. Yours is on a detached HEAD: commit there, and move no branch. Nightloop lands your commits. Tick only your own task, and only add to the progress log.',
    list(
      'Leave these tasks, and where you can their files, to the others:',
      beside.map(({ id, title }) => `${id}: ${title}`),
    ),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function describeSurroundings({ plan, sandbox, timeoutMs }: BriefFacts): string {
  const log = plan.documents.find(({ role }) => role === 'log')
  return [
    `You are ended after ${formatDuration(timeoutMs)}, so commit well before then. Nobody can answer a prompt.`,
    log &&
      `The progress log is ${log.file}. Read what earlier iterations learnt, and add what the next one should know.`,
    ...sandbox,
  ]
    .filter(Boolean)
    .join('\n')
}

function describeRules({ commands, checks, protect, record }: BriefFacts): string {
  const failures = describeFailures(checks)
  return [
    list('After you exit, Nightloop runs these itself, and refuses work that breaks one:', commands),
    failures && `Failing already, before your work:\n\n${failures}`,
    record.allowTestChanges
      ? 'The user allows existing tests to be changed or removed where this work calls for it.'
      : 'Work that deletes or skips an existing test, or weakens a check, is rolled back. If a test really must go, leave it and ask with DECIDE.',
    'Do not remove open tasks from the plan or reword the criteria of yours. Stay on this branch, and leave uncommitted changes that are not yours alone.',
    list('Do not change these paths:', protect),
  ]
    .filter(Boolean)
    .join('\n\n')
}

// Each tag is followed by more words on its line, so that an agent which echoes this text claims nothing.
function describeTags({ completionPromise, plan, assignment: { task } }: BriefFacts): string {
  const finished = plan.format === 'prompt' ? 'all of the work is finished' : 'no task in the plan is left open'
  const ordinary = 'When your work is committed and more remains for later iterations, simply end, with no tag.'
  return list(`${ordinary} Where one of these applies, make it the last line of your final message:`, [
    plan.format === 'issues' && task
      ? `<promise>${task.id}:DONE</promise> when this issue is really done and the checks pass`
      : `<promise>${completionPromise ?? 'COMPLETE'}</promise> when ${finished} and the checks pass`,
    '<promise>BLOCKED:what is in the way</promise> when only a person can remove the obstacle',
    '<promise>DECIDE:your question</promise> when the choice is the user’s to make. Inside the tag, after the question, number the options (1. … 2. …), two or three if you can, each starting with a few words that fit a button',
  ])
}

function section(heading: string, body: string | undefined): string {
  return body ? `## ${heading}\n\n${body}` : ''
}

function list(lead: string, items: string[]): string {
  return items.length === 0 ? '' : [lead, ...items.map((item) => `- ${item}`)].join('\n')
}
