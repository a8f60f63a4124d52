import { SECOND_MS } from '@shared/format'
import type { Finding, Iteration, Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import { failingChecks, type Judgement, type TurnEnd } from '@main/rules/verdict'
import type { Checkout } from '../checkout/checkout'
import type { Inspection } from '../iteration/inspect'
import { branchOf, withFeedbackHandled } from './records'

// What an iteration does differently where its task is an issue.

const FRESH_MS = 30 * SECOND_MS

/** Before work is picked or pushed. */
export async function syncIssues(checkout: Checkout): Promise<void> {
  if (checkout.settings().issues === null) return
  await checkout.project.issues.sync(checkout, FRESH_MS)
  await checkout.plan.refresh()
}

/** Work on an issue that was closed or unlabelled meanwhile is not judged, and so is set aside before the next. */
export async function unlessDropped(checkout: Checkout, { taskId }: Iteration, end: TurnEnd): Promise<TurnEnd> {
  if (checkout.settings().issues === null || taskId === null || end.kind === 'interrupted') return end
  await checkout.project.issues.sync(checkout, 0)
  const { tasks } = await checkout.plan.require()
  if (tasks.some(({ id }) => id === taskId)) return end
  return { kind: 'interrupted', reason: `${taskId} was closed or lost its label during this iteration.` }
}

/** The agent cannot touch the issues, so a change to them is never its doing. Its tag is its tick. */
export function tickedByTag(
  plan: Plan,
  { taskId, declaredDone }: Iteration,
): Pick<Inspection, 'ticked' | 'violations' | 'flags'> {
  const ticked = plan.tasks.flatMap(({ id, done }) => (id === taskId && !done && declaredDone ? id : []))
  return { ticked, violations: [], flags: [] }
}

/** Work that starts from a merge's conflicts must resolve them all, and is not excused by the checks that they broke. */
export async function inspectMerge(
  checkout: Checkout,
  { taskId }: Iteration,
  after: Snapshot,
): Promise<{ unresolved: Finding[]; failedBefore: string[] } | null> {
  const work = checkout.settings().pullRequests && taskId !== null ? checkout.project.issues.workOn(taskId) : null
  if (!work?.merge) return null
  const { files } = work.merge
  const unresolved = (files.length > 0 ? await checkout.reader.withConflictMarkers(after.tree, files) : []).map(
    (file) => ({ kind: 'conflict-markers', file, line: null, message: `${file} still has conflict markers.` }),
  )
  return { unresolved, failedBefore: work.failing }
}

/** In the verdict's own transaction. */
export function recordOnIssue(checkout: Checkout, iteration: Iteration, { action }: Judgement): void {
  const { taskId, repoId, after, credited, checks } = iteration
  if (checkout.settings().issues === null || taskId === null || action !== 'accept') return
  const { issues } = checkout.project
  const work = issues.workOn(taskId)
  const key = { repoId, iteration: iteration.iteration }
  const onOwnBranch = checkout.settings().pullRequests && after?.branch === branchOf(taskId, work)
  issues.update(taskId, {
    ...(credited.includes(taskId) && { ...withFeedbackHandled(work), done: true, doneBy: key }),
    ...(onOwnBranch && {
      tip: after.head,
      local: after.head,
      failing: failingChecks(checks).map(({ command }) => command),
      unsent: [...work.unsent, key],
    }),
  })
}
