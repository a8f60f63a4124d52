import { formatClock } from '@shared/format'
import type { GlobalSettings } from '@shared/model/settings'

/** By the local clock. The hours may run past midnight; equal times mean none. */
export function isQuiet({ quietHours }: Pick<GlobalSettings, 'quietHours'>, now: number): boolean {
  if (!quietHours) return false
  const { from, to } = quietHours
  const time = formatClock(now)
  return from <= to ? from <= time && time < to : from <= time || time < to
}
