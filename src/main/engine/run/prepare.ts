import { NightloopError, messageOf } from '@shared/errors'
import { AGENT_LABELS } from '@shared/labels'
import { agents } from '../../agents/registry'
import { currentBranch } from '../../git'
import { prepareForRun, writePlanFiles } from '../../plans'
import { pruneCheckpoints } from '../iteration/backups'
import { finishOwed } from '../iteration/finish-owed'
import { setPendingAside } from '../iteration/set-aside'
import { HeldUp, type Shift } from '../iteration/shift'
import type { Bench } from '../repo/bench'
import { agentsOf } from '../repo/sandbox-spec'
import { setUpWorktree } from '../worktrees'

/** All that is done once, before a run's first iteration. */
export async function prepareRun(shift: Shift): Promise<void> {
  const { repo, settings, workspace } = shift
  const heldUp = await finishOwed(shift)
  if (heldUp !== null) {
    repo.raise({ kind: 'held-up', text: heldUp })
    throw new NightloopError('usage', heldUp)
  }
  if (repo.ledger.value.needsSetUp) {
    shift.show('Setting up the worktree')
    await setUpWorktree(shift, shift.signal)
  }
  const obstacle = await workspace.obstacle()
  if (obstacle) throw new NightloopError('usage', obstacle)

  await followPlan(shift)
  await pruneCheckpoints(shift)
  const problem = await workspace.commitProblem()
  if (problem) {
    repo.warn(problem)
    repo.raise({ kind: 'warning', text: problem })
  }
  const uncounted = agentsOf(settings).filter((id) => !agents[id].reportsCost)
  if (repo.services.fleet.dollarsLeft() !== null && uncounted[0]) {
    repo.warn(
      `${AGENT_LABELS[uncounted[0]]} reports no cost, so the shared dollar budget does not count it. Use the token budget.`,
    )
  }
}

/** Does what the plan's own format does at a start: archiving the plan before it, and going to its branch. */
async function followPlan({ repo, workspace }: Shift): Promise<void> {
  const plan = repo.plan.require()
  const { plan: earlier, texts } = repo.plan.accepted.value
  const text = earlier?.file === plan.file ? texts[plan.file] : null
  const previous = earlier?.branch && text ? { branch: earlier.branch, text } : null
  await writePlanFiles(repo.path, prepareForRun(repo.plan.files(), plan, previous, new Date()))
  if (previous && plan.branch !== null && plan.branch !== previous.branch) {
    repo.tasks.clear(plan.file)
    repo.plan.accept()
    repo.ledger.update({ pending: null })
    repo.services.inbox.resolve((item) => item.repoId === repo.id && item.taskId !== null)
  }
  // A worktree stays on the branch that it was made for.
  if (plan.branch !== null && !repo.parent && plan.branch !== currentBranch(repo.record.location)) {
    await workspace.switchBranch(plan.branch)
    repo.say('Git', `Switched to ${plan.branch}, as the plan asks.`, 'dim')
  }
}

/** A run never ends with rejected work on the branch. */
export async function wrapUp(bench: Bench): Promise<void> {
  const { repo } = bench
  const { accepted, pending, owed } = repo.ledger.value
  if (!pending?.rejected || owed) return
  try {
    const { branch } = await repo.reader.head()
    if (branch !== accepted?.snapshot.branch) throw new HeldUp('The branch was switched, so nothing was rolled back.')
    await setPendingAside(bench)
  } catch (error) {
    const text = `Rejected work is still on the branch. ${messageOf(error)}`
    repo.warn(text)
    repo.raise({ kind: 'warning', text })
  }
}
