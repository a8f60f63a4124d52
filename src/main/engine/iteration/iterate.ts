import type { AgentChoice } from '@shared/model/agent'
import type { Iteration } from '@shared/model/iteration'
import { readClaim } from '@main/adapters/agents/claims'
import { warmParser } from '@main/adapters/checks'
import { sameContent } from '@main/rules/checkout-state'
import type { Declaration, IterationResult } from '@main/rules/state'
import { judge, type TurnEnd } from '@main/rules/verdict'
import { reportRefusal } from '../fleet/accounts'
import { unlessDropped } from '../issues/judging'
import type { RunContext } from '../run/context'
import { runAgentTurn } from './agent-turn'
import { applyVerdict } from './apply-verdict'
import { beginIteration, withdrawIteration } from './begin'
import { refreshBeads, revertBeads } from './beads'
import { commitWork } from './commit-work'
import { checkCompletionClaim } from './completion-claim'
import { gatherEvidence } from './gather-evidence'
import { inspectIteration, type Inspection } from './inspect'
import { pickTask } from './pick-task'
import { recordVerdict, type Decision } from './record-verdict'
import { keepLegacyHistory, resultOf, type Judged } from './result'
import { endGivenGitState, endOf, refusalOf } from './turn-end'

/** The agent that the queue admitted, and how the run stands. */
export interface Admission {
  position: number
  choice: AgentChoice
  used: number
  declared: Declaration
  /** False once the user has asked for a pause or a stop. */
  stillWanted(): boolean
}

/** One iteration, from top to bottom. Throws `HeldUp` where the checkout needs the user before an agent can start. */
export async function iterate(context: RunContext, admission: Admission): Promise<IterationResult> {
  const { checkout, settings } = context

  // 1. Save a checkpoint, and pick the work.
  if (checkout.state.value.kind === 'clean') await refreshBeads(context)
  const picked = await pickTask(context, admission.declared)
  const allowance = context.allowance(admission.choice.agent)
  if ('outcome' in picked.next || 'refusal' in allowance || !admission.stillWanted())
    return { kind: 'skipped', heldUp: null }

  // 2. Run the agent.
  const started = beginIteration(context, picked.next, admission.choice, picked)
  void warmParser(checkout.path)
  const { turn, iteration } = await runAgentTurn(context, started, picked.next, allowance.budgetUsd)
  const providerError = refusalOf(turn)
  const refusedByProvider: IterationResult | null = providerError && {
    kind: 'refused',
    choice: admission.position,
    cause: reportRefusal(checkout.services, iteration.agent, providerError, settings.limitWaitMs),
    message: providerError.message,
    usage: turn.report.usage,
  }

  // 3. See what it did. A call that the provider refused before any work was done is no iteration.
  await refreshBeads(context)
  const inspection = await inspectIteration(context, iteration)
  if (refusedByProvider && !iteration.tokens && sameContent(inspection.after, iteration.before)) {
    await withdrawIteration(checkout, iteration)
    return refusedByProvider
  }

  // 4 to 7. Judge it.
  const claim = readClaim(turn.report, settings.completionPromise)
  const turnEnd = await unlessDropped(checkout, iteration, endOf(turn, claim, settings, allowance.budgetUsd !== null))
  const judged = await judgeIteration(context, iteration, inspection, turnEnd)
  if (refusedByProvider && judged.judgement.verdict === 'interrupted' && judged.heldUp === null)
    return refusedByProvider

  await keepLegacyHistory(context, inspection.planBefore, iteration, admission.used + 1)
  return resultOf(judged, admission.position, checkCompletionClaim(checkout, claim, judged, admission.declared))
}

/** The second half of an iteration. Recovery from a crash enters here. */
export async function judgeIteration(
  context: RunContext,
  iteration: Iteration,
  inspection: Inspection,
  turnEnd: TurnEnd,
): Promise<Judged> {
  const { end, heldUp: branchSwitched } = await endGivenGitState(context, iteration, inspection.after, turnEnd)

  // 4. Commit what the agent left, so that the checks describe a commit.
  const committed = end.kind === 'finished' ? await commitWork(context, iteration, inspection) : inspection

  // 5. Run the checks, and gather whatever else the verdict needs.
  const evidence = await gatherEvidence(context, iteration, committed, end)

  // 6. Decide. In a lane, work that passes must also land on the branch. Save the verdict before acting on it.
  let decision: Decision = { begun: iteration, found: committed, evidence, judgement: judge(evidence.facts) }
  if (context.lane && decision.judgement.action === 'accept')
    decision = await context.lane.landing.land(context, decision)
  const question = recordVerdict(context, decision)

  // 7. Accept the work, keep it for the next attempt, or roll it back.
  const cannotRollBack = await applyVerdict(context, inspection.cutOff, decision.evidence.checked)
  await revertBeads(context, committed.planAfter)

  const { judgement } = decision
  const brokenEnvironment = judgement.verdict === 'interrupted' ? decision.evidence.facts.brokenEnvironment : null
  const heldUp = cannotRollBack ?? branchSwitched ?? brokenEnvironment
  return { iteration: context.checkout.history.require(iteration.iteration), judgement, question, heldUp }
}
