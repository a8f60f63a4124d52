import type { PreflightFinding } from '@shared/contract/setup'
import type { Plan } from '@shared/model/plan'
import { laneAdvice, readProjectPlan } from '@main/engine'
import { whyOneLane } from '@main/rules/lanes'
import { ok, warning } from './findings'
import type { Target } from './target'

const TOPIC = 'Lanes'

/** Null for a run with no lanes. */
function planInLanes({ checkout, settings }: Target): Plan | null {
  if (settings.parallel === 1) return null
  return settings.issues === null ? readProjectPlan(checkout.path, settings.plan).plan : checkout.plan.shown
}

/** With the number of lanes that a run would really have. */
export function withRealLanes(target: Target): Target {
  const plan = planInLanes(target)
  return plan && whyOneLane(plan.format) ? { ...target, settings: { ...target.settings, parallel: 1 } } : target
}

/** `quick` leaves out the warnings, which the start dialog gives beside the lane count. */
export function laneFindings(target: Target, quick: boolean): PreflightFinding[] {
  const { checkout, settings } = target
  const { parallel, serialChecks } = settings
  const plan = planInLanes(target)
  if (!plan) return []
  const { oneLane, noOrder } = laneAdvice(checkout, plan)
  if (oneLane) return [ok(TOPIC, oneLane)]

  const checks = serialChecks ? 'take turns' : 'run side by side'
  const findings = [ok(TOPIC, `Up to ${parallel} tasks run at once, each in a worktree. Their checks ${checks}.`)]
  if (quick) return findings
  const { concurrency } = checkout.services.settings.value
  if (concurrency < parallel) {
    const fix = `Raise “Agents at a time” in Settings, or run: nightloop config --global concurrency ${parallel}`
    findings.push(warning(TOPIC, `At most ${concurrency} of the ${parallel} lanes will work at once.`, fix))
  }
  if (noOrder) {
    const fix = noOrder.canPropose
      ? 'Give its tasks dependencies. Start, in the app, offers to have an agent propose them.'
      : 'If its tasks do not need each other, nothing has to change.'
    findings.push(warning(TOPIC, noOrder.message, fix))
  }
  return findings
}
