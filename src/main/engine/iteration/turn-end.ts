import { formatDuration } from '@shared/format'
import type { AgentError } from '@shared/model/agent'
import type { Iteration, Snapshot } from '@shared/model/iteration'
import type { RepoSettings } from '@shared/model/settings'
import type { Claim } from '@main/adapters/agents/claims'
import type { TurnEnd } from '@main/rules/verdict'
import { branchSwitched } from '../checkout/held-up'
import type { SandboxedCheckout } from '../checkout/sandboxed'
import type { Turn } from './run-agent'

const PROVIDER_TROUBLE: Partial<Record<AgentError['kind'], string>> = {
  'usage-limit': 'The agent reached its usage limit',
  overload: 'The provider was overloaded',
  network: 'The provider could not be reached',
  login: 'The agent is not logged in',
  account: 'The provider refused the agent’s account',
}

/** The error, where it was the provider that turned the agent away. */
export function refusalOf({ report, cut }: Turn): AgentError | null {
  return cut !== 'stopped' && report.error && PROVIDER_TROUBLE[report.error.kind] ? report.error : null
}

/** `hadBudget`: Nightloop told the CLI what it might spend. */
export function endOf(turn: Turn, claim: Claim, settings: RepoSettings, hadBudget: boolean): TurnEnd {
  const { report, exit, cut } = turn
  const interrupted = (reason: string): TurnEnd => ({ kind: 'interrupted', reason })
  const failed = (reason: string): TurnEnd => ({ kind: 'failed', reason })

  if (cut === 'stopped') return interrupted('You stopped the run.')
  const refusal = refusalOf(turn)
  if (refusal) return interrupted(`${PROVIDER_TROUBLE[refusal.kind]}: ${refusal.message}`)
  if (claim.kind === 'blocked' || claim.kind === 'decide') {
    return { kind: 'blocked', asks: claim.kind, reason: claim.text || 'The agent gave no reason.' }
  }
  if (cut === 'subagents') return failed(`The agent started more than its ${settings.maxSubagents} subagents.`)
  if (report.clean) return { kind: 'finished' }
  if (cut === 'timeout')
    return {
      kind: 'failed',
      timedOut: true,
      reason: `The agent was still working after ${formatDuration(settings.timeoutMs)} and timed out.`,
    }
  if (cut === 'silent')
    return failed(`The agent was silent for ${formatDuration(settings.idleTimeoutMs)} and was ended.`)
  if (report.error?.kind === 'budget' && hadBudget) return interrupted('The budget ran out during this iteration.')
  return failed(`The agent crashed: ${report.error?.message ?? exit.signal ?? `exit code ${exit.code}`}`)
}

/** Work cannot be finished on another branch or in the middle of a merge. Either may be the user's doing, so the user is asked. */
export async function endGivenGitState(
  { checkout, workspace }: SandboxedCheckout,
  { before }: Iteration,
  after: Snapshot,
  end: TurnEnd,
): Promise<{ end: TurnEnd; heldUp: string | null }> {
  if (workspace.isMidOperation()) {
    const reason = (await workspace.obstacle()) ?? ''
    // The next checkpoint asks, unless a rollback has cleared it.
    return {
      end: end.kind === 'finished' ? { kind: checkout.lane ? 'failed' : 'interrupted', reason } : end,
      heldUp: null,
    }
  }
  if (after.branch === before.branch) return { end, heldUp: null }
  const heldUp = branchSwitched(before.branch, after.branch)
  return { end: end.kind === 'finished' ? { kind: 'interrupted', reason: heldUp } : end, heldUp }
}
