import type { RepoStatus } from '@shared/model/status'
import { withDescendants } from '@shared/task-order'
import type { Checkout } from '../checkout/checkout'
import { countTasks } from '../plan/plan-reading'
import { isQuestion } from './inbox'
import { planKey } from './task-records'

type Counts = Pick<RepoStatus, 'done' | 'verified' | 'total' | 'held' | 'waiting' | 'optional' | 'adds'>
type Progress = 'total' | 'done' | 'verified'

/** Every count of a checkout's tasks that a screen or a command shows. */
export function countsOf(checkout: Checkout): Counts {
  const plan = checkout.plan.shown
  if (!plan) return { done: 0, verified: 0, total: 0 }
  const { project, services } = checkout
  const records = [...project.tasks.all(plan)]
  const open = plan.tasks.filter(({ done }) => !done)
  const required = open.filter(({ optional }) => !optional)
  const heldIds = records.flatMap(([id, { held }]) => (held ? id : []))
  const held = heldIds.length > 0 ? withDescendants(plan.tasks, heldIds) : new Set()
  const waiting = new Set([
    ...records.flatMap(([id, { parked }]) => (parked === null ? [] : id)),
    ...services.inbox.items.flatMap((item) => (project.owns(item) && isQuestion(item) ? item.taskId : [])),
  ])
  return {
    ...countTasks(plan),
    verified: idsOf(checkout).verified.length,
    held: required.filter(({ id }) => held.has(id)).length,
    waiting: required.filter(({ id }) => waiting.has(id) && !held.has(id)).length,
    optional: open.length - required.length,
    ...(checkout.parent && { adds: addedBy(checkout) }),
  }
}

function idsOf(checkout: Checkout): Record<Progress, string[]> {
  const plan = checkout.plan.shown
  const records = plan && checkout.project.tasks.of(plan, checkout)
  const required = plan?.tasks.filter(({ optional }) => !optional) ?? []
  const done = required.flatMap((task) => (task.done ? task.id : []))
  return { total: required.map(({ id }) => id), done, verified: done.filter((id) => records?.get(id)?.verified) }
}

/** What none of the project's earlier checkouts with the same plan has counted. */
function addedBy(worktree: Checkout): Record<Progress, number> {
  const keyOf = ({ plan }: Checkout): string | null => plan.shown && planKey(plan.shown)
  const { checkouts } = worktree.project
  const earlier = checkouts
    .slice(0, checkouts.indexOf(worktree))
    .filter((other) => keyOf(other) === keyOf(worktree))
    .map(idsOf)
  const own = idsOf(worktree)
  const fresh = (kind: Progress): number => {
    const counted = new Set(earlier.flatMap((ids) => ids[kind]))
    return own[kind].filter((id) => !counted.has(id)).length
  }
  return { done: fresh('done'), verified: fresh('verified'), total: fresh('total') }
}
