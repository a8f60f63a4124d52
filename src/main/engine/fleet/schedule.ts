import type { Schedule } from '@shared/model/settings'
import { atClockTime } from './clock'

export interface Window {
  opensAt: number
  closesAt: number
}

/** The window that is open at `now`, or else the next one. */
export function upcomingWindow({ days, from, to }: Schedule, now: number): Window {
  for (let day = -1; ; day++) {
    const opensAt = atClockTime(from, now, day)
    const closesAt = atClockTime(to, now, to > from ? day : day + 1)
    if (closesAt > Math.max(now, opensAt) && days.includes(new Date(opensAt).getDay())) return { opensAt, closesAt }
  }
}
