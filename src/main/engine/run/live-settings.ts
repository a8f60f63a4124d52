import type { RepoSettings } from '@shared/model/settings'
import type { RunRecord } from '@main/adapters/storage/runs'
import type { Checkout } from '../checkout/checkout'
import { countersOf, DEFAULT_CAP, proposeCap, settingsOf } from './limits'

/** What a run reads again before each iteration. The rest shaped its sandbox or its queue, and waits for the next run. */
const LIVE = [
  'checks',
  'checkTimeoutMs',
  'protect',
  'allowTestChanges',
  'maxIterations',
  'maxAttempts',
  'maxCostUsd',
  'maxTokens',
  'timeoutMs',
  'idleTimeoutMs',
] as const satisfies (keyof RepoSettings)[]

export function liveSettingsOf(checkout: Checkout, record: RunRecord): Partial<RepoSettings> {
  const settings = settingsOf(checkout, record)
  return Object.fromEntries(LIVE.map((key) => [key, settings[key]]))
}

/**
 * Carries a change of the saved settings into the run that is going, or that an answer would resume.
 * It outranks what was typed into the start dialog, being the later word. A command's flag stays in force.
 */
export function passOnToRun(checkout: Checkout, before: RepoSettings): void {
  const { runs } = checkout.services.store
  const record = runs.latest(checkout.id)
  const saved = checkout.savedSettings()
  const changed: string[] = LIVE.filter((key) => JSON.stringify(saved[key]) !== JSON.stringify(before[key]))
  const outcome = record?.ending?.outcome
  if (!record || changed.length === 0 || (outcome && outcome !== 'blocked' && outcome !== 'decide')) return

  const byApp = record.request.origin === 'app'
  const kept = Object.entries(record.request.overrides).filter(([key]) => !byApp || !changed.includes(key))
  const overrides: Partial<RepoSettings> = Object.fromEntries(kept)
  const unset = byApp ? countersOf(record).used + proposeCap(checkout.plan.shown) : DEFAULT_CAP
  const hasNewCap = changed.includes('maxIterations') && !('maxIterations' in overrides)
  runs.update(record.id, {
    request: { ...record.request, overrides },
    ...(hasNewCap && { maxIterations: saved.maxIterations ?? unset }),
  })
}
