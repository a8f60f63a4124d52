import { NightloopError, messageOf } from '@shared/errors'
import { currentBranch } from '@main/adapters/git'
import { prepareForRun, writePlanFiles } from '@main/adapters/plans'
import { pruneCheckpoints } from '../checkout/backups'
import { pinRemotes } from '../issues/forge-access'
import { finishPendingStep } from '../iteration/recover-iteration'
import { requireHeldOut } from '../evidence/held-out-folder'
import { HeldUp } from '../checkout/held-up'
import { planKey } from '../project/task-records'
import { setUnacceptedAside } from '../checkout/set-aside'
import { retireLanes } from '../lanes/retire-lanes'
import { uncountedBudgets } from './conditions'
import type { RunContext } from './context'
import type { SandboxedCheckout } from '../checkout/sandboxed'
import { catchUp, setUpWorktree } from '../checkout/worktrees'

/** All that is done once, before a run's first iteration. */
export async function prepareRun(context: RunContext): Promise<void> {
  const { checkout, settings, workspace } = context
  await pinRemotes(checkout)
  const heldUp = await finishPendingStep(context)
  if (heldUp !== null) {
    checkout.raise({ kind: 'held-up', text: heldUp })
    throw new HeldUp(heldUp)
  }
  await retireLanes(context)
  requireHeldOut(checkout, settings, context.hostEnv)
  if (checkout.facts.value.needsSetUp) {
    context.activity.show('Setting up the worktree')
    await setUpWorktree(context, context.signal)
  }
  const obstacle = await workspace.obstacle()
  if (obstacle) throw new NightloopError('usage', obstacle)

  await catchUp(context)
  await followPlan(context)
  await pruneCheckpoints(context)
  const problem = await workspace.commitProblem()
  if (problem) checkout.report(problem)
  for (const { message, fix } of uncountedBudgets(checkout, settings)) checkout.warn(`${message} ${fix}`)
}

/** Does what the plan's own format does at a start: archiving the plan before it, and going to its branch. */
async function followPlan(context: RunContext): Promise<void> {
  const { checkout, workspace } = context
  const plan = await checkout.plan.require()
  const { plan: earlier, texts } = checkout.plan.accepted.value
  const text = earlier?.file === plan.file ? texts[plan.file] : null
  const previous = earlier?.branch && text ? { branch: earlier.branch, text } : null
  const isNewPlan = previous !== null && plan.branch !== null && plan.branch !== previous.branch
  if (isNewPlan) await setUnacceptedAside(context)
  await writePlanFiles(checkout.path, prepareForRun(checkout.plan.files(), plan, previous, new Date()))
  if (isNewPlan) {
    const { store, inbox } = checkout.services
    await checkout.plan.refresh()
    checkout.plan.accept()
    inbox.resolve(
      ({ id, repoId, taskId }) =>
        repoId === checkout.id && taskId !== null && store.inbox.get(id)?.planFile !== planKey(plan),
    )
  }
  // A worktree stays on the branch that it was made for.
  if (plan.branch !== null && !checkout.parent && plan.branch !== currentBranch(checkout.location)) {
    await workspace.switchBranch(plan.branch)
    checkout.say('Git', `Switched to ${plan.branch}, as the plan asks.`, 'dim')
  }
}

/** A run never ends with rejected work on the branch. */
export async function wrapUp(sandboxed: SandboxedCheckout): Promise<void> {
  const { checkout } = sandboxed
  const state = checkout.state.value
  if (state.kind !== 'unaccepted' || !state.work.rejected || state.work.dispute !== null) return
  try {
    const { branch } = await checkout.reader.head()
    if (branch !== state.accepted.snapshot.branch)
      throw new HeldUp('The branch was switched, so nothing was rolled back.')
    await setUnacceptedAside(sandboxed)
  } catch (error) {
    checkout.report(`Rejected work is still on the branch. ${messageOf(error)}`)
  }
}
