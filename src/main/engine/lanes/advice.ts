import { z } from 'zod'
import type { LaneAdvice } from '@shared/contract/lanes'
import { canHoldDependencies } from '@shared/lanes'
import { MAX_DRAFT_TASKS } from '@shared/model/draft'
import type { Plan } from '@shared/model/plan'
import type { Slot } from '@main/adapters/storage/documents'
import { whyOneLane } from '@main/rules/lanes'
import type { Checkout } from '../checkout/checkout'
import { planKey } from '../project/task-records'

const NO_ORDER = 'This plan states no order, so a task may start before one that it needs has landed.'
const IN_TURN = 'This plan has its tasks done one after another, so only one lane will have work.'

const plansRunInLanes = ({ project, services }: Checkout): Slot<string[]> =>
  services.store.documents.slot(`plans-run-in-lanes:${project.id}`, z.array(z.string()))

export function laneAdvice(checkout: Checkout, plan: Plan): LaneAdvice {
  const open = plan.tasks.filter(({ done, optional }) => !done && !optional)
  const inTurn = open.length > 1 && open.every(({ parallel }) => parallel === false)
  const oneLane = whyOneLane(plan.format) ?? (inTurn ? IN_TURN : null)
  // Issues are filed one by one, so their order in the list implies nothing.
  const statesOrder =
    plan.format === 'issues' ||
    plan.tasks.some(({ dependsOn, stage, parallel }) => dependsOn.length > 0 || stage !== null || parallel !== null)
  if (oneLane || statesOrder || open.length < 2 || plansRunInLanes(checkout).load()?.includes(planKey(plan)))
    return { oneLane, noOrder: null }

  const obstacle = !canHoldDependencies(plan)
    ? `${plan.file} has no place for dependencies: hold the tasks that must wait, or use one lane.`
    : open.length > MAX_DRAFT_TASKS && `An agent can propose dependencies for up to ${MAX_DRAFT_TASKS} open tasks.`
  return { oneLane, noOrder: { message: obstacle ? `${NO_ORDER} ${obstacle}` : NO_ORDER, canPropose: !obstacle } }
}

/** Says, for a run in lanes that is starting, what the app's start dialog says. That a plan states no order is said once. */
export function adviseOnStart(checkout: Checkout, plan: Plan, byCommand: boolean): void {
  const { noOrder } = laneAdvice(checkout, plan)
  if (!noOrder) return
  const slot = plansRunInLanes(checkout)
  slot.save([...(slot.load() ?? []), planKey(plan)])
  const offer = noOrder.canPropose ? ' If that matters, stop and give the tasks dependencies.' : ''
  if (byCommand) checkout.warn(noOrder.message + offer)
}
