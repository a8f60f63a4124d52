import { rm } from 'node:fs/promises'
import { UNKNOWN_USAGE, type AgentChoice } from '@shared/model/agent'
import type { Iteration } from '@shared/model/iteration'
import { taskName } from '@shared/task-names'
import { reflogEnd } from '@main/adapters/git'
import { titleOf, type Assignment } from '@main/rules/assignment'
import type { Checkout } from '../checkout/checkout'
import type { RunContext } from '../run/context'
import type { Picked } from './pick-task'

/** Enters the iteration in history before its agent starts, so that a crash at any later moment is found. */
export function beginIteration(
  { checkout, settings, runId, activity }: RunContext,
  assignment: Assignment,
  choice: AgentChoice,
  { before, refs }: Picked,
): Iteration {
  const { project, services } = checkout
  const taskId = assignment.task?.id ?? null
  const { file, branch } = checkout.plan.lastRead()
  const record = project.tasks.get({ file, branch }, taskId)
  const iteration: Iteration = {
    repoId: checkout.history.repoId,
    runId,
    iteration: services.store.iterations.nextNumber(project.id),
    taskId,
    title: titleOf(assignment),
    attempt: record.attempts + 1,
    lane: checkout.lane?.number ?? null,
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
    plan: { file, branch },
    purpose: assignment.kind,
    criteria: assignment.task?.criteria ?? [],
    violations: [],
    tests: null,
    checks: [],
    failedBefore: [],
    lastWords: '',
    base: checkout.state.value.accepted?.snapshot ?? before,
    before,
    after: null,
  }
  const { iteration: number, title, attempt, agent, lane } = iteration
  services.store.transaction(() => {
    checkout.history.add(iteration)
    const steering = project.steering.notesFor(checkout).map(({ id }) => id)
    checkout.state.apply({
      type: 'began',
      iteration: number,
      reflogEnd: reflogEnd(checkout.location, before.branch),
      steering,
      refs,
    })
    project.resolveQuestions([taskId])
  })

  activity.begin(iteration)
  checkout.say(`#${number}`, [taskName(iteration), attempt > 1 && `(attempt ${attempt})`].filter(Boolean).join(' '))
  checkout.events.send({ type: 'iteration-started', iteration: number, taskId, title, attempt, agent, lane })
  return iteration
}

/** Takes an iteration out of history again. */
export async function withdrawIteration(checkout: Checkout, { repoId, iteration }: Iteration): Promise<void> {
  const { store, folders } = checkout.services
  await rm(folders.transcript(repoId, iteration), { recursive: true, force: true })
  store.transaction(() => {
    checkout.history.delete(iteration)
    checkout.state.apply({ type: 'withdrawn' })
  })
}
