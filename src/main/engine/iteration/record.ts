import { addUsage } from '@shared/model/agent'
import { IterationEvidence, IterationRow, type Finding, type Iteration } from '@shared/model/iteration'
import { describeFailures } from '@main/rules/brief'
import type { Question } from '@main/rules/state'
import { brokenChecks, type Judgement } from '@main/rules/verdict'
import { dependantsOf } from '@main/adapters/plans'
import type { Checkout } from '../checkout/checkout'
import { demandOf } from '../project/task-records'
import type { Inspection } from './inspect'
import type { RunContext } from '../run/context'
import type { Weighing } from './weigh'

export function saveIteration(checkout: Checkout, iteration: Iteration): void {
  const values = { ...IterationRow.parse(iteration), evidence: IterationEvidence.parse(iteration) }
  checkout.services.store.iterations.update(checkout.id, iteration.iteration, values)
  checkout.touch()
}

/** Saves the verdict with all that follows from it, and what must now be done in git, in one transaction. */
export function recordVerdict(
  { checkout, settings }: RunContext,
  begun: Iteration,
  found: Inspection,
  weighing: Weighing,
  question: Question | null,
): Iteration {
  const { judgement } = weighing
  const credited = judgement.credits ? found.ticked : []
  const sum = (key: 'linesAdded' | 'linesRemoved'): number =>
    found.ownChanges.reduce((total, change) => total + change[key], 0)
  const other = found.planBefore.tasks.find(({ id }) => credited.includes(id) && !credited.includes(begun.taskId ?? ''))
  const iteration: Iteration = {
    ...begun,
    ...(other && { taskId: other.id, title: other.title, criteria: other.criteria }),
    ...addUsage(begun, weighing.usage),
    verdict: judgement.verdict,
    reason: judgement.reason,
    credited,
    commits: found.commits,
    flags: weighing.flags,
    linesAdded: sum('linesAdded'),
    linesRemoved: sum('linesRemoved'),
    endedAt: new Date().toISOString(),
    violations: weighing.violations,
    checks: weighing.checks,
    failedBefore: weighing.failedBefore,
    after: found.after,
  }

  const { taskId } = begun
  const planFile = found.planBefore.file
  const attempts = checkout.tasks.get(planFile, taskId).attempts + Number(judgement.usesAttempt)
  const exhausted = judgement.usesAttempt && attempts >= settings.maxAttempts
  const parks = taskId !== null && (exhausted || (question !== null && settings.onBlock === 'continue'))
  const parked = parks ? (question?.text ?? describeExhaustion(attempts, judgement)) : null
  const { owed, steering } = checkout.ledger.value
  const steeringDone = judgement.action === 'accept' || exhausted || question?.aboutTask

  checkout.services.store.transaction(() => {
    saveIteration(checkout, iteration)
    checkout.tasks.update(planFile, taskId, {
      attempts: taskId === null && (exhausted || judgement.action === 'accept') ? 0 : attempts,
      parked,
      feedback: feedbackFor(iteration, judgement, checkout.tasks.get(planFile, taskId).feedback),
    })
    recordOnTasks(checkout, iteration, found)
    checkout.ledger.update({
      owed: {
        step: parks || exhausted ? 'set-aside' : judgement.action,
        iteration: iteration.iteration,
        reopen: judgement.credits ? [] : found.ticked,
      },
      steering: steeringDone && owed?.step === 'judge' ? steering.slice(owed.steering) : steering,
    })
    const text = question?.text ?? parked
    if (text !== null) {
      const dependants = taskId === null ? 0 : dependantsOf(found.planBefore.tasks, taskId).length
      checkout.raise({ kind: question?.kind ?? 'parked', text, taskId, iteration: iteration.iteration, dependants })
    }
  })
  return iteration
}

function recordOnTasks(checkout: Checkout, iteration: Iteration, { planBefore, planAfter }: Inspection): void {
  const { taskId, verdict, attempt, linesAdded, linesRemoved, credited } = iteration
  const { file } = planBefore
  const last = verdict && { iteration: iteration.iteration, verdict, attempt, linesAdded, linesRemoved }
  checkout.tasks.update(file, taskId, { last, usage: addUsage(checkout.tasks.get(file, taskId).usage, iteration) })
  for (const task of planAfter?.tasks.filter(({ id }) => credited.includes(id)) ?? []) {
    const verified = verdict === 'verified'
    checkout.tasks.update(file, task.id, {
      last,
      verified,
      verifiedFor: demandOf(task),
      attempts: 0,
      parked: null,
      feedback: null,
    })
  }
  checkout.services.inbox.resolve((item) => item.repoId === checkout.id && credited.includes(item.taskId ?? ''))
}

function describeExhaustion(attempts: number, { reason }: Judgement): string {
  const tooLarge = reason.endsWith('timed out.') ? ' The task may be too large for one iteration: split it.' : ''
  return `Parked after ${attempts === 1 ? '1 attempt' : `${attempts} attempts`}. ${reason}${tooLarge}`
}

/** What the next attempt at the task is told. An interruption or a question leaves earlier feedback standing. */
function feedbackFor(
  iteration: Iteration,
  { verdict, reason, action }: Judgement,
  earlier: string | null,
): string | null {
  const partial = 'Whatever it changed is still in the checkout: look at git status and the log, and go on from there.'
  if (verdict === 'interrupted' || verdict === 'blocked')
    return earlier ?? `The last attempt did not finish. ${partial}`
  if (verdict === 'failed') return `${reason} ${partial}`
  if (verdict === 'no-progress') return `The last iteration made no progress. ${reason}`
  if (verdict !== 'rejected') return null
  if (action === 'set-aside')
    return ['The last attempt was rejected:', ...iteration.violations.map(describeFinding)].join('\n')
  const failures = describeFailures(brokenChecks(iteration))
  return [`The last attempt was rejected. ${reason} Fix that, building on its work.`, failures]
    .filter(Boolean)
    .join('\n\n')
}

function describeFinding({ file, line, message }: Finding): string {
  return `- ${message}${file ? ` (${file}${line ? `:${line}` : ''})` : ''}`
}
