import { plural } from '@shared/format'
import { verdictLabel } from '@shared/labels'
import { addUsage } from '@shared/model/agent'
import type { Iteration } from '@shared/model/iteration'
import { totalTests } from '@shared/model/test-results'
import { dependantsOf } from '@main/adapters/plans'
import { feedbackFor } from '@main/rules/feedback'
import type { Question } from '@main/rules/state'
import type { Judgement } from '@main/rules/verdict'
import type { Checkout } from '../checkout/checkout'
import { recordOnIssue } from '../issues/judging'
import type { RunContext } from '../run/context'
import type { Evidence } from './gather-evidence'
import type { Inspection } from './inspect'

/** A verdict, with the iteration and all that it rests on. */
export interface Decision {
  begun: Iteration
  found: Inspection
  evidence: Evidence
  judgement: Judgement
}

/** Saves the verdict with all that follows from it, and what must now be done in git, in one transaction. */
export function recordVerdict(
  { checkout, settings, activity }: RunContext,
  { begun, found, evidence, judgement }: Decision,
): Question | null {
  const { tasks, steering } = checkout.project
  const iteration = withVerdict(begun, found, evidence, judgement)
  const { end } = evidence.facts
  const { taskId } = begun
  const question: Question | null =
    judgement.verdict === 'blocked' && end.kind === 'blocked'
      ? { kind: end.asks, text: judgement.reason, aboutTask: taskId !== null }
      : null

  const plan = found.planBefore
  const record = tasks.get(plan, taskId)
  const attempts = record.attempts + Number(judgement.usesAttempt)
  const exhausted = judgement.usesAttempt && attempts >= settings.maxAttempts
  // A plan that is only a prompt has nothing else to turn to, so it starts afresh instead.
  const canPark = begun.purpose !== 'prompt' && begun.purpose !== 'initialize'
  const parks = exhausted ? canPark : question?.aboutTask && settings.onBlock === 'continue'
  const parked = parks ? (question?.text ?? describeExhaustion(attempts, judgement)) : null
  const sent = checkout.state.expect('running').steering

  activity.haveVerdict()
  checkout.services.store.transaction(() => {
    checkout.history.save(iteration)
    tasks.update(plan, taskId, {
      attempts: taskId === null && (exhausted || judgement.action === 'accept') ? 0 : attempts,
      parked,
      feedback: judgement.feedback ?? feedbackFor(iteration, judgement, record.feedback),
      asideRef: undefined,
    })
    recordOnTasks(checkout, iteration, found)
    recordOnIssue(checkout, iteration, judgement)
    if (judgement.action === 'accept') steering.finish(sent)
    checkout.state.apply({
      type: 'judged',
      action: parks || exhausted ? 'set-aside' : judgement.action,
      reopen: judgement.credits ? [] : found.ticked,
      unclaimed: found.unclaimed,
    })
    const text = question?.text ?? parked
    if (text !== null) {
      const dependants = taskId === null ? 0 : dependantsOf(plan.tasks, taskId).length
      checkout.raise({ kind: question?.kind ?? 'parked', text, taskId, iteration: iteration.iteration, dependants })
    }
  })

  const tone = judgement.verdict === 'verified' ? 'good' : judgement.usesAttempt ? 'bad' : 'plain'
  checkout.say(`#${begun.iteration}`, `${verdictLabel(iteration)}. ${judgement.reason}`, tone)
  return question
}

/** The task that was ticked gets the credit, whichever was picked. */
export function taskToCredit(
  begun: Iteration,
  found: Inspection,
  ticked: string[],
): Pick<Iteration, 'taskId' | 'title' | 'criteria'> {
  const other = found.planBefore.tasks.find(({ id }) => ticked.includes(id) && !ticked.includes(begun.taskId ?? ''))
  const { title, criteria } = other ?? begun
  return { taskId: other?.id ?? begun.taskId, title, criteria }
}

function withVerdict(
  begun: Iteration,
  found: Inspection,
  { facts, flags, proof, usage }: Evidence,
  judgement: Judgement,
): Iteration {
  const credited = judgement.credits ? found.ticked : []
  const sum = (key: 'linesAdded' | 'linesRemoved'): number =>
    found.ownChanges.reduce((total, change) => total + change[key], 0)
  return {
    ...begun,
    ...taskToCredit(begun, found, credited),
    ...addUsage(begun, usage),
    verdict: judgement.verdict,
    asks: judgement.verdict === 'blocked' && facts.end.kind === 'blocked' ? facts.end.asks : null,
    reason: judgement.reason,
    credited,
    commits: found.commits,
    userCommits: found.userCommits,
    flags,
    linesAdded: sum('linesAdded'),
    linesRemoved: sum('linesRemoved'),
    endedAt: new Date().toISOString(),
    violations: [...facts.violations, ...(facts.end.kind === 'finished' ? facts.uncommittable : [])],
    checks: facts.checks,
    tests: totalTests(facts.checks),
    proof,
    failedBefore: facts.failedBefore,
    after: found.after,
  }
}

function recordOnTasks(checkout: Checkout, iteration: Iteration, { planBefore, planAfter }: Inspection): void {
  const { taskId, verdict, attempt, linesAdded, linesRemoved, credited } = iteration
  const { project, services } = checkout
  const last = verdict && { iteration: iteration.iteration, verdict, attempt, linesAdded, linesRemoved }
  project.tasks.update(planBefore, taskId, {
    last,
    usage: addUsage(project.tasks.get(planBefore, taskId).usage, iteration),
  })
  for (const task of planAfter?.tasks.filter(({ id }) => credited.includes(id)) ?? []) {
    project.tasks.credit(planBefore, task, checkout.home, last)
  }
  services.inbox.resolve((item) => project.owns(item) && credited.includes(item.taskId ?? ''))
}

function describeExhaustion(attempts: number, { reason, timedOut }: Judgement): string {
  const tooLarge = timedOut ? ' The task may be too large for one iteration: split it.' : ''
  return `Parked after ${plural(attempts, 'attempt')}. ${reason}${tooLarge}`
}
