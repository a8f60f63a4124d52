import { UNKNOWN_USAGE, type AgentChoice } from '@shared/model/agent'
import { IterationEvidence, IterationRow, type Iteration, type Snapshot } from '@shared/model/iteration'
import { titleOf, type Assignment } from '../../loop/assignment'
import { isQuestion } from '../inbox'
import type { Shift } from './shift'

/** Enters the iteration in history before its agent starts, so that a crash at any later moment is found. */
export function beginIteration(shift: Shift, assignment: Assignment, choice: AgentChoice, before: Snapshot): Iteration {
  const { repo, settings } = shift
  const { store, inbox } = repo.services
  const taskId = assignment.task?.id ?? null
  const record = repo.tasks.get(repo.plan.lastRead().file, taskId)
  const iteration: Iteration = {
    repoId: repo.id,
    runId: shift.runId,
    iteration: store.iterations.nextNumber(repo.parent?.id ?? repo.id),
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
    base: repo.ledger.value.accepted?.snapshot ?? before,
    before,
    after: null,
  }
  store.transaction(() => {
    store.iterations.add(IterationRow.parse(iteration), IterationEvidence.parse(iteration))
    repo.ledger.update({
      owed: { step: 'judge', iteration: iteration.iteration, steering: repo.ledger.value.steering.length },
    })
    inbox.resolve((item) => item.repoId === repo.id && item.taskId === taskId && isQuestion(item))
  })

  const { title, attempt, agent, startedAt } = iteration
  const started = { iteration: iteration.iteration, taskId, title, attempt }
  shift.judged = false
  shift.current = { ...started, startedAt, lastOutputAt: startedAt }
  repo.say(`#${iteration.iteration}`, [taskId, title, attempt > 1 && `(attempt ${attempt})`].filter(Boolean).join(' '))
  repo.events.send({ type: 'iteration-started', ...started, agent })
  repo.touch()
  return iteration
}
