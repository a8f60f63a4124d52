import { NightloopError, messageOf } from '@shared/errors'
import { AGENT_LABELS } from '@shared/labels'
import { agents } from '@main/adapters/agents/registry'
import { currentBranch } from '@main/adapters/git'
import { prepareForRun, writePlanFiles } from '@main/adapters/plans'
import { pruneCheckpoints } from '../iteration/backups'
import { finishOwed } from '../iteration/finish-owed'
import { setPendingAside } from '../iteration/set-aside'
import { HeldUp, type RunContext } from './context'
import type { SandboxedCheckout } from '../checkout/sandboxed'
import { agentsOf } from '../checkout/sandbox-spec'
import { setUpWorktree } from '../checkout/worktrees'

/** All that is done once, before a run's first iteration. */
export async function prepareRun(context: RunContext): Promise<void> {
  const { checkout, settings, workspace } = context
  const heldUp = await finishOwed(context)
  if (heldUp !== null) {
    checkout.raise({ kind: 'held-up', text: heldUp })
    throw new NightloopError('usage', heldUp)
  }
  if (checkout.ledger.value.needsSetUp) {
    context.show('Setting up the worktree')
    await setUpWorktree(context, context.signal)
  }
  const obstacle = await workspace.obstacle()
  if (obstacle) throw new NightloopError('usage', obstacle)

  await followPlan(context)
  await pruneCheckpoints(context)
  const problem = await workspace.commitProblem()
  if (problem) {
    checkout.warn(problem)
    checkout.raise({ kind: 'warning', text: problem })
  }
  const uncounted = agentsOf(settings).filter((id) => !agents[id].reportsCost)
  if (checkout.services.fleet.dollarsLeft() !== null && uncounted[0]) {
    checkout.warn(
      `${AGENT_LABELS[uncounted[0]]} reports no cost, so the shared dollar budget does not count it. Use the token budget.`,
    )
  }
}

/** Does what the plan's own format does at a start: archiving the plan before it, and going to its branch. */
async function followPlan({ checkout, workspace }: RunContext): Promise<void> {
  const plan = checkout.plan.require()
  const { plan: earlier, texts } = checkout.plan.accepted.value
  const text = earlier?.file === plan.file ? texts[plan.file] : null
  const previous = earlier?.branch && text ? { branch: earlier.branch, text } : null
  await writePlanFiles(checkout.path, prepareForRun(checkout.plan.files(), plan, previous, new Date()))
  if (previous && plan.branch !== null && plan.branch !== previous.branch) {
    checkout.tasks.clear(plan.file)
    checkout.plan.accept()
    checkout.ledger.update({ pending: null })
    checkout.services.inbox.resolve((item) => item.repoId === checkout.id && item.taskId !== null)
  }
  // A worktree stays on the branch that it was made for.
  if (plan.branch !== null && !checkout.parent && plan.branch !== currentBranch(checkout.record.location)) {
    await workspace.switchBranch(plan.branch)
    checkout.say('Git', `Switched to ${plan.branch}, as the plan asks.`, 'dim')
  }
}

/** A run never ends with rejected work on the branch. */
export async function wrapUp(sandboxed: SandboxedCheckout): Promise<void> {
  const { checkout } = sandboxed
  const { accepted, pending, owed } = checkout.ledger.value
  if (!pending?.rejected || owed) return
  try {
    const { branch } = await checkout.reader.head()
    if (branch !== accepted?.snapshot.branch) throw new HeldUp('The branch was switched, so nothing was rolled back.')
    await setPendingAside(sandboxed)
  } catch (error) {
    const text = `Rejected work is still on the branch. ${messageOf(error)}`
    checkout.warn(text)
    checkout.raise({ kind: 'warning', text })
  }
}
