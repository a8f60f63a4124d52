import { isClean, type Snapshot } from '@shared/model/iteration'
import type { Texts } from '@main/adapters/plans'
import { sameContent } from '@main/rules/checkout-state'
import { checkpointRef } from '../checkout/refs'
import type { SandboxedCheckout } from '../checkout/sandboxed'
import { commonPlanOf, planTextsAt, type PlanCopy } from '../project/worktree-plan'
import type { Tip } from './target'

/** Plan texts by their paths from the top of the repository. */
export function byPath({ checkout }: SandboxedCheckout, texts: Texts): Map<string, string | null> {
  return new Map(Object.entries(texts).map(([file, text]) => [checkout.location.prefix + file, text]))
}

/** The snapshot of a lane that is at this commit with this plan. It keeps what set-up and the checks have made there. */
export async function snapshotAt(lane: SandboxedCheckout, { commit, copy }: Tip, now: Snapshot): Promise<Snapshot> {
  const { checkout, workspace } = lane
  const { madeByChecks } = checkout.facts.value
  const [committed, tracked] = await Promise.all([
    planTextsAt(checkout, commit, copy.plan),
    checkout.reader.entries(commit, madeByChecks),
  ])
  const uncommitted = Object.entries(copy.texts).filter(([file, text]) => committed[file] !== text)
  const ref = checkpointRef(checkout.home.id, 'lane')
  const snapshot = await workspace.compose(commit, byPath(lane, Object.fromEntries(uncommitted)), ref)
  const made = madeByChecks.filter((path) => !tracked.some((entry) => entry.path === path))
  return made.length === 0 ? snapshot : workspace.overlay(snapshot, { ...snapshot, tree: now.tree }, made, ref)
}

/** Makes the lane's files, index and HEAD those of `to`. `now` is a fresh snapshot. */
export async function moveLane({ checkout, workspace }: SandboxedCheckout, now: Snapshot, to: Snapshot): Promise<void> {
  const isMidOperation = workspace.isMidOperation()
  if (!sameContent(now, to) || now.index !== to.index || isMidOperation) {
    const onlyCommits = isClean(now) && isClean(to) && !isMidOperation
    if (!(onlyCommits && (await workspace.switchTo(to.commit)))) await workspace.rollBack(now, to)
  }
  await checkout.plan.refresh()
}

/** Makes this the plan that the lane's work is compared with, and later merged from. */
export function acceptLanePlan({ checkout }: SandboxedCheckout, copy: PlanCopy): void {
  checkout.plan.acceptCopy(copy.plan, copy.texts)
  commonPlanOf(checkout).save(copy.texts)
}
