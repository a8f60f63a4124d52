import type { GlobalSettings, RepoSettings } from '@shared/model/settings'
import type { Checkout } from '../checkout/checkout'
import type { Engine } from '../engine'
import { noteScheduleEdit } from '../fleet/scheduler'
import { passOnToRun } from '../run/live-settings'

/** Saves them, and puts them into effect in the project's runs and schedules. */
export async function saveSettings(checkout: Checkout, change: Partial<RepoSettings>): Promise<void> {
  const before = checkout.project.checkouts.map((each) => [each, each.savedSettings()] as const)
  // The record is changed before `update` first waits, so no run or schedule can act in between.
  const updated = checkout.update({ settings: { ...checkout.record.settings, ...change } })
  for (const [each, settings] of before) passOnToRun(each, settings)
  if ('schedule' in change) noteScheduleEdit(checkout)
  await updated
}

export function saveGlobalSettings(engine: Engine, change: Partial<GlobalSettings>): void {
  engine.settings.update(change)
  if ('schedule' in change)
    for (const checkout of engine.checkouts.all()) if (!checkout.savedSettings().schedule) noteScheduleEdit(checkout)
  engine.fleet.review()
}
