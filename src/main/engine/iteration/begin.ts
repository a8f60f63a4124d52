import { UNKNOWN_USAGE, type AgentChoice } from '@shared/model/agent'
import { IterationEvidence, IterationRow, type Iteration, type Snapshot } from '@shared/model/iteration'
import { titleOf, type Assignment } from '@main/rules/assignment'
import { isQuestion } from '../project/inbox'
import type { RunContext } from '../run/context'

/** Enters the iteration in history before its agent starts, so that a crash at any later moment is found. */
export function beginIteration(
  context: RunContext,
  assignment: Assignment,
  choice: AgentChoice,
  before: Snapshot,
): Iteration {
  const { checkout, settings } = context
  const { store, inbox } = checkout.services
  const taskId = assignment.task?.id ?? null
  const record = checkout.tasks.get(checkout.plan.lastRead().file, taskId)
  const iteration: Iteration = {
    repoId: checkout.id,
    runId: context.runId,
    iteration: store.iterations.nextNumber(checkout.parent?.id ?? checkout.id),
    taskId,
    title: titleOf(assignment),
    attempt: record.attempts + 1,
    agent: choice.agent,
    model: (choice.agent === settings.agent ? record.model : null) ?? choice.model,
    verdict: null,
    reason: '',
    credited: [],
    commits: [],
    flags: [],
    linesAdded: 0,
    linesRemoved: 0,
    ...UNKNOWN_USAGE,
    startedAt: new Date().toISOString(),
    endedAt: null,
    asideRef: null,
    review: null,
    criteria: assignment.task?.criteria ?? [],
    violations: [],
    checks: [],
    failedBefore: [],
    lastWords: '',
    base: checkout.ledger.value.accepted?.snapshot ?? before,
    before,
    after: null,
  }
  store.transaction(() => {
    store.iterations.add(IterationRow.parse(iteration), IterationEvidence.parse(iteration))
    checkout.ledger.update({
      owed: { step: 'judge', iteration: iteration.iteration, steering: checkout.ledger.value.steering.length },
    })
    inbox.resolve((item) => item.repoId === checkout.id && item.taskId === taskId && isQuestion(item))
  })

  const { title, attempt, agent, startedAt } = iteration
  const started = { iteration: iteration.iteration, taskId, title, attempt }
  context.judged = false
  context.current = { ...started, startedAt, lastOutputAt: startedAt }
  checkout.say(
    `#${iteration.iteration}`,
    [taskId, title, attempt > 1 && `(attempt ${attempt})`].filter(Boolean).join(' '),
  )
  checkout.events.send({ type: 'iteration-started', ...started, agent })
  checkout.touch()
  return iteration
}
