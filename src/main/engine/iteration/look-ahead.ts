import type { Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import { assign, type Assignment, type Situation } from '@main/rules/assignment'
import type { Ending, Survey } from '@main/rules/state'
import { nextTask } from '@main/adapters/plans'
import type { Checkout } from '../checkout/checkout'
import { checkpoint } from './checkpoint'
import { setPendingAside } from './set-aside'
import { HeldUp, type RunContext } from '../run/context'

export function situationOf(checkout: Checkout, plan: Plan, declaredComplete = false): Situation {
  const { accepted, pending, steering } = checkout.ledger.value
  const skipped = checkout.tasks.skipped(plan)
  // Half-done work is finished before anything else is begun on top of it.
  const others = plan.tasks.flatMap(({ id }) => (id === pending?.taskId ? [] : id))
  const resumed = pending && nextTask(plan.tasks, new Set([...skipped, ...others]))
  return {
    plan,
    next: resumed ?? nextTask(plan.tasks, skipped),
    records: checkout.tasks.of(plan),
    steered: steering.length > 0,
    checks: accepted?.checks ?? [],
    declaredComplete,
  }
}

function assignFor({ checkout, declared }: RunContext, plan: Plan): Assignment | Ending {
  return assign(situationOf(checkout, plan, declared === 'complete'))
}

/** Checkpoints the checkout and decides what comes next, first clearing away unaccepted work that was for something else. */
export async function lookAhead(context: RunContext): Promise<{ before: Snapshot; next: Assignment | Ending }> {
  const { checkout } = context
  const before = await checkpoint(context)
  const plan = checkout.plan.lastRead()
  const next = assignFor(context, plan)
  const { pending } = checkout.ledger.value
  const continues = 'outcome' in next ? next.outcome !== 'complete' : (next.task?.id ?? null) === pending?.taskId
  if (!pending || continues) return { before, next }

  const finishedByUser = pending.taskId === null || plan.tasks.some(({ id, done }) => id === pending.taskId && done)
  if (finishedByUser && !pending.rejected) checkout.ledger.update({ pending: null })
  else await setPendingAside(context)
  return lookAhead(context)
}

/** Whether there is work. Git and the checks are consulted only before saying that there is none. */
export async function survey(context: RunContext): Promise<Survey> {
  const { plan } = context.checkout.plan.refresh()
  const quick = plan && assignFor(context, plan)
  if (quick && 'kind' in quick && quick.kind !== 'repair') return { kind: 'work' }
  try {
    const { next } = await lookAhead(context)
    return 'outcome' in next ? { kind: 'over', ending: next } : { kind: 'work' }
  } catch (error) {
    if (error instanceof HeldUp) return { kind: 'held-up', message: error.message }
    throw error
  }
}
