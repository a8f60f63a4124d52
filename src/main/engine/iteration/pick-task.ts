import type { Snapshot } from '@shared/model/iteration'
import type { UserRef } from '@main/adapters/git'
import { assign, type Assignment } from '@main/rules/assignment'
import { unacceptedWorkOf } from '@main/rules/checkout-state'
import type { Declaration, Ending } from '@main/rules/state'
import { BETWEEN_ITERATIONS, checkpoint } from '../checkout/checkpoint'
import { setUnacceptedAside } from '../checkout/set-aside'
import { situationOf } from '../project/situation'
import type { RunContext } from '../run/context'

export interface Picked {
  next: Assignment | Ending
  before: Snapshot
  /** The user's branches, tags and stash entries. */
  refs: UserRef[]
}

/** Checkpoints the checkout and decides what comes next, first clearing away unaccepted work that was for another task. */
export async function pickTask(context: RunContext, declared: Declaration): Promise<Picked> {
  const { checkout } = context
  context.activity.show('Saving a checkpoint')
  const [before, refs] = await Promise.all([checkpoint(context, BETWEEN_ITERATIONS), checkout.reader.userRefs()])
  const plan = checkout.plan.lastRead()
  const next = assign(situationOf(checkout, plan, declared === 'complete'))
  const work = unacceptedWorkOf(checkout.state.value)
  if (!work) return { next, before, refs }

  // Work that had no task is judged with whatever comes next.
  const continues = 'outcome' in next ? next.outcome !== 'complete' : [null, next.task?.id].includes(work.taskId)
  if (continues) return { next, before, refs }
  const finishedByUser = plan.tasks.some(({ id, done }) => id === work.taskId && done)
  if (finishedByUser && !work.rejected) checkout.state.apply({ type: 'released' })
  else await setUnacceptedAside(context)
  return pickTask(context, declared)
}
