import type { AgentChoice } from '@shared/model/agent'
import type { Plan } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import type { Limits } from '../../loop/state'
import type { RunRecord } from '../../storage/runs'

export const DEFAULT_CAP = 10
const PROPOSED_SLACK = 1.25

/** The app's cap: the open tasks plus a quarter. */
export function proposeCap(plan: Plan | null): number {
  const open = plan?.tasks.filter(({ done, optional }) => !done && !optional).length ?? 0
  return open === 0 ? DEFAULT_CAP : Math.ceil(open * PROPOSED_SLACK)
}

export function chainOf({ agent, model, fallbacks }: RepoSettings): AgentChoice[] {
  return [{ agent, model }, ...fallbacks]
}

export function limitsOf(settings: RepoSettings, { maxIterations, request }: RunRecord): Limits {
  const { maxCostUsd, maxTokens, maxCallsPerHour, onBlock, breakerNoProgress, breakerSameError } = settings
  return {
    maxIterations,
    maxCostUsd,
    maxTokens,
    maxCallsPerHour,
    deadline: request.deadline,
    onBlock,
    breakerNoProgress,
    breakerSameError,
    cooldownMs: request.origin === 'app' ? settings.cooldownMs : null,
    backoffMs: settings.backoffMs,
    limitWaitMs: settings.limitWaitMs,
    choices: chainOf(settings).length,
    waitsForUser: request.origin !== 'foreground',
  }
}
