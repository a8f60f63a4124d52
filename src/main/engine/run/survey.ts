import { assign } from '@main/rules/assignment'
import type { Declaration, Survey } from '@main/rules/state'
import type { Checkout } from '../checkout/checkout'
import { checkFreshCheckout } from '../evidence/fresh-checkout'
import { pickTask } from '../iteration/pick-task'
import { situationOf } from '../project/situation'
import type { RunContext } from './context'

/** Whether the plan alone shows that there is work. */
export async function hasPlannedWork(checkout: Checkout, declared: Declaration): Promise<boolean> {
  const { plan } = await checkout.plan.refresh()
  const next = plan && assign(situationOf(checkout, plan, declared === 'complete'))
  return next !== null && 'kind' in next && next.kind !== 'repair'
}

/** Consults git and the checks too. That is done only before saying that there is no work. */
export async function survey(context: RunContext, declared: Declaration): Promise<Survey> {
  const { next } = await pickTask(context, declared)
  const problem = 'outcome' in next && next.outcome === 'complete' ? await checkFreshCheckout(context) : null
  if (problem) return { kind: 'held-up', message: `The work is done, but a fresh checkout fails. ${problem}` }
  return 'outcome' in next ? { kind: 'over', ending: next } : { kind: 'work' }
}
