import type { Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import { assign, type Assignment, type Situation } from '../../loop/assignment'
import type { Ending, Survey } from '../../loop/state'
import { nextTask } from '../../plans'
import type { Repo } from '../repo/repo'
import { checkpoint } from './checkpoint'
import { setPendingAside } from './set-aside'
import { HeldUp, type Shift } from './shift'

export function situationOf(repo: Repo, plan: Plan, declaredComplete = false): Situation {
  const { accepted, pending, steering } = repo.ledger.value
  const skipped = repo.tasks.skipped(plan)
  // Half-done work is finished before anything else is begun on top of it.
  const others = plan.tasks.flatMap(({ id }) => (id === pending?.taskId ? [] : id))
  const resumed = pending && nextTask(plan.tasks, new Set([...skipped, ...others]))
  return {
    plan,
    next: resumed ?? nextTask(plan.tasks, skipped),
    records: repo.tasks.of(plan),
    steered: steering.length > 0,
    checks: accepted?.checks ?? [],
    declaredComplete,
  }
}

function assignFor({ repo, declared }: Shift, plan: Plan): Assignment | Ending {
  return assign(situationOf(repo, plan, declared === 'complete'))
}

/** Checkpoints the checkout and decides what comes next, first clearing away unaccepted work that was for something else. */
export async function lookAhead(shift: Shift): Promise<{ before: Snapshot; next: Assignment | Ending }> {
  const { repo } = shift
  const before = await checkpoint(shift)
  const plan = repo.plan.lastRead()
  const next = assignFor(shift, plan)
  const { pending } = repo.ledger.value
  const continues = 'outcome' in next ? next.outcome !== 'complete' : (next.task?.id ?? null) === pending?.taskId
  if (!pending || continues) return { before, next }

  const finishedByUser = pending.taskId === null || plan.tasks.some(({ id, done }) => id === pending.taskId && done)
  if (finishedByUser && !pending.rejected) repo.ledger.update({ pending: null })
  else await setPendingAside(shift)
  return lookAhead(shift)
}

/** Whether there is work. Git and the checks are consulted only before saying that there is none. */
export async function survey(shift: Shift): Promise<Survey> {
  const { plan } = shift.repo.plan.refresh()
  const quick = plan && assignFor(shift, plan)
  if (quick && 'kind' in quick && quick.kind !== 'repair') return { kind: 'work' }
  try {
    const { next } = await lookAhead(shift)
    return 'outcome' in next ? { kind: 'over', ending: next } : { kind: 'work' }
  } catch (error) {
    if (error instanceof HeldUp) return { kind: 'held-up', message: error.message }
    throw error
  }
}
