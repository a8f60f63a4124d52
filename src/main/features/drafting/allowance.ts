import { formatUsd } from '@shared/format'
import type { Usage } from '@shared/model/agent'
import type { RepoSettings } from '@shared/model/settings'
import type { Services } from '@main/engine'

/** What the next call of the agent may spend. Infinity where nothing caps it. */
export interface Allowance {
  dollars: number
  tokens: number
}

/** A draft has the caps of one run, over all its calls, within what is left of the shared budgets. */
export function allowanceOf({ settings: shared, night }: Services, own: RepoSettings, spent: Usage): Allowance {
  const left = (cap: number | null, used: number | null): number => (cap ?? Infinity) - (used ?? 0)
  const tonight = night.spent()
  return {
    dollars: Math.min(left(own.maxCostUsd, spent.costUsd), left(shared.value.maxCostUsd, tonight.costUsd)),
    tokens: Math.min(left(own.maxTokens, spent.tokens), left(shared.value.maxTokens, tonight.tokens)),
  }
}

export function isUsedUp({ dollars, tokens }: Allowance, usage: Usage): boolean {
  return (usage.costUsd ?? 0) >= dollars || (usage.tokens ?? 0) >= tokens
}

export function budgetMessage({ costUsd }: Usage): string {
  const cost = costUsd === null ? '' : ` This draft has cost ${formatUsd(costUsd)}.`
  return `The budget is spent.${cost} To go on, raise the repository’s cap or the shared one.`
}
