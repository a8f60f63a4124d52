import { plural } from '@shared/format'
import type { Claim } from '@main/adapters/agents/claims'
import type { Declaration } from '@main/rules/state'
import { failingChecks, listChecks } from '@main/rules/verdict'
import type { Checkout } from '../checkout/checkout'
import type { Judged } from './result'

/** If tasks are open or a check fails, warns the next iteration that COMPLETE was refused. Returns what has been declared. */
export function checkCompletionClaim(
  checkout: Checkout,
  { kind, ralphStatus }: Claim,
  { iteration, judgement }: Judged,
  earlier: Declaration,
): Declaration {
  const signalled = ralphStatus?.exitSignal ?? false
  const claimed = kind === 'complete' || (signalled && ((ralphStatus?.indicators ?? 0) > 0 || earlier !== 'nothing'))

  const open = checkout.plan.shown?.tasks.filter(({ done, optional }) => !done && !optional) ?? []
  const failing = failingChecks(iteration.checks)
  const grounds = [
    open.length > 0 && `${plural(open.length, 'task is', 'tasks are')} still open`,
    failing.length > 0 && `${listChecks(failing)} still fails`,
  ].filter(Boolean)
  const remark = claimed && grounds.length > 0 ? `The claim of COMPLETE was refused: ${grounds.join(' and ')}.` : null
  checkout.project.steering.setRemark(remark)
  if (remark) checkout.warn(remark)

  if (judgement.action !== 'accept') return 'nothing'
  return claimed ? 'complete' : signalled ? 'exit-signal' : 'nothing'
}
