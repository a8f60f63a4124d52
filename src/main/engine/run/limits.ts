import { z } from 'zod'
import { AGENT_LABELS } from '@shared/labels'
import type { AgentChoice, AgentId } from '@shared/model/agent'
import type { Plan } from '@shared/model/plan'
import type { LimitKind } from '@shared/model/run'
import type { RepoSettings } from '@shared/model/settings'
import type { Checkout } from '../checkout/checkout'
import { nextClockTime } from '../fleet/clock'
import type { Fleet } from '../fleet/fleet'
import { dollarsSpent, limitEnding } from '@main/rules/guards'
import { FRESH_PROGRESS, type Limits, Progress } from '@main/rules/state'
import type { RunRecord } from '@main/adapters/storage/runs'
import type { Allowance, BudgetShare } from './context'

/** What is saved of a run after each step. */
const SavedLoop = z.object({ phase: z.string(), progress: Progress.partial(), working: z.number().optional() })
export type SavedLoop = z.infer<typeof SavedLoop>

export function savedLoopOf({ progress }: RunRecord): SavedLoop | null {
  return SavedLoop.nullable().parse(progress)
}

export const DEFAULT_CAP = 10
const PROPOSED_SLACK = 1.25

/** The app's cap: the open tasks plus a quarter. */
export function proposeCap(plan: Plan | null): number {
  const open = plan?.tasks.filter(({ done, optional }) => !done && !optional).length ?? 0
  return open === 0 ? DEFAULT_CAP : Math.ceil(open * PROPOSED_SLACK)
}

export function settingsOf(checkout: Checkout, record: RunRecord): RepoSettings {
  return { ...checkout.savedSettings(), ...record.request.overrides }
}

/** All that keeps this run from starting another iteration, in the order in which the loop looks. */
export function limitsReached(checkout: Checkout, record: RunRecord): LimitKind[] {
  const { maxCostUsd, maxTokens } = settingsOf(checkout, record)
  const { settings, night } = checkout.services
  const shared = settings.value
  const counters = countersOf(record)
  const now = Date.now()
  const amounts: [LimitKind, used: number | null, limit: number | null][] = [
    ['dollars', dollarsSpent(counters), maxCostUsd],
    ['tokens', counters.usage.tokens, maxTokens],
    ['cap', counters.used, record.maxIterations],
    ['deadline', now, record.request.deadline],
    ['shared-dollars', night.spent().costUsd, shared.maxCostUsd],
    ['shared-tokens', night.spent().tokens, shared.maxTokens],
    ['shared-deadline', now, shared.until === null ? null : nextClockTime(shared.until, Date.parse(record.startedAt))],
  ]
  return amounts.flatMap(([kind, used, limit]) => (limit !== null && (used ?? 0) >= limit ? kind : []))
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

/** The saved counters, with the spending that the run's rows show: they have it sooner, and a crash does not lose it. */
export function countersOf(record: RunRecord): Progress {
  const { tokens, costUsd, unpricedTokens } = record
  return { ...FRESH_PROGRESS, ...savedLoopOf(record)?.progress, usage: { tokens, costUsd }, unpricedTokens }
}

export function allowanceOf(
  fleet: Fleet,
  record: RunRecord,
  limits: Limits,
  agent: AgentId,
  { reservedUsd, parts }: BudgetShare = { reservedUsd: 0, parts: 1 },
): Allowance {
  const progress = countersOf(record)
  const refusal = limitEnding(progress, limits, Date.now())?.message ?? fleet.refusal(Date.parse(record.startedAt))
  if (refusal !== null) return { refusal }
  if (!fleet.isOpen(agent)) return { refusal: `${AGENT_LABELS[agent]} is logged out or at its usage limit.` }
  const dollars = Math.min(
    ((limits.maxCostUsd ?? Infinity) - dollarsSpent(progress) - reservedUsd) / parts,
    fleet.dollarsEach() ?? Infinity,
  )
  if (dollars <= 0) return { refusal: 'The other lanes have been allowed all that is left of the budget.' }
  return { budgetUsd: dollars < Infinity ? dollars : null }
}
