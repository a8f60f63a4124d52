import { formatTokens, formatUsd, HOUR_MS, plural } from '@shared/format'
import type { GlobalSettings } from '@shared/model/settings'
import type { RunRecord } from '@main/adapters/storage/runs'
import { dollarsSpent } from '@main/rules/guards'
import type { Checkout } from '../checkout/checkout'
import { countersOf, limitsReached, proposeCap, settingsOf } from './limits'

/** What would let a run that has reached its limits go on. */
export interface Extension {
  /** Says all that it allows, since one click spends it. */
  label: string
  /** Null where only a new run can go on. */
  run: Pick<RunRecord, 'maxIterations' | 'request'> | null
  shared: Partial<GlobalSettings>
}

/** The cap that the app proposes is for attempts at tasks, so an iteration that ended in a question is given back. */
export function refundQuestion(checkout: Checkout): void {
  const { runs } = checkout.services.store
  const record = runs.latest(checkout.id)
  if (record?.request.origin === 'app' && settingsOf(checkout, record).maxIterations === null)
    runs.update(record.id, { maxIterations: record.maxIterations + 1 })
}

/** Null unless a limit ended the latest run. Each budget is given once more, and the cap fits the open tasks. */
export function extensionOf(
  checkout: Checkout,
  record = checkout.services.store.runs.latest(checkout.id),
): Extension | null {
  const outcome = record?.ending?.outcome
  if (!record || checkout.run || (outcome !== 'max-iterations' && outcome !== 'budget')) return null
  const reached = limitsReached(checkout, record)
  if (reached.includes('shared-deadline')) return { label: 'Start a new run', run: null, shared: {} }

  const { maxCostUsd, maxTokens } = settingsOf(checkout, record)
  const { settings, night } = checkout.services
  const counters = countersOf(record)
  const overrides = { ...record.request.overrides }
  const run = { maxIterations: record.maxIterations, request: { ...record.request, overrides } }
  const shared: Partial<GlobalSettings> = {}
  const more: string[] = []
  if (reached.includes('cap')) {
    const extra = proposeCap(checkout.plan.shown)
    run.maxIterations = counters.used + extra
    more.push(plural(extra, 'more iteration'))
  }
  if (reached.includes('dollars') && maxCostUsd !== null) {
    overrides.maxCostUsd = inCents(dollarsSpent(counters) + maxCostUsd)
    more.push(`${formatUsd(maxCostUsd)} more`)
  }
  if (reached.includes('tokens') && maxTokens !== null) {
    overrides.maxTokens = (counters.usage.tokens ?? 0) + maxTokens
    more.push(`${formatTokens(maxTokens)} more`)
  }
  if (reached.includes('deadline')) {
    run.request.deadline = Date.now() + HOUR_MS
    more.push('one more hour')
  }
  if (reached.includes('shared-dollars')) {
    shared.maxCostUsd = inCents((night.spent().costUsd ?? 0) + (settings.value.maxCostUsd ?? 0))
    more.push(`${formatUsd(shared.maxCostUsd)} a night`)
  }
  if (reached.includes('shared-tokens')) {
    shared.maxTokens = (night.spent().tokens ?? 0) + (settings.value.maxTokens ?? 0)
    more.push(`${formatTokens(shared.maxTokens)} a night`)
  }
  return { label: more.length > 0 ? `Allow ${more.join(' and ')}` : 'Resume', run, shared }
}

function inCents(dollars: number): number {
  return Math.ceil(dollars * 100) / 100
}
