import type { Finding } from '@shared/model/iteration'
import type { Checkout } from '../checkout/checkout'
import type { Inspection } from '../iteration/inspect'

/** The violations that running the tests cannot overrule: all of them, where no runner reports single tests. */
export function firmViolations(checkout: Checkout, found: Pick<Inspection, 'violations' | 'testChanges'>): Finding[] {
  const canRun = checkout.state.value.accepted?.checks.some(({ tests }) => tests)
  return found.violations.filter((violation) => !canRun || !found.testChanges?.suspicions.includes(violation))
}
