import { Schedule } from './model/settings'

export interface ScheduleWindow {
  opensAt: number
  closesAt: number
}

/** `HH:MM` in local time, `days` calendar days after the day of `reference`. A time that a clock change skips moves forward. */
export function atClockTime(clockTime: string, reference: number, days: number): number {
  const [hours, minutes] = clockTime.split(':').map(Number)
  const day = new Date(reference)
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + days, hours, minutes).getTime()
}

/** The window that is open at `now`, or else the next one. */
export function upcomingWindow({ days, from, to }: Schedule, now: number): ScheduleWindow {
  for (let day = -1; ; day++) {
    const opensAt = atClockTime(from, now, day)
    const closesAt = atClockTime(to, now, to > from ? day : day + 1)
    if (closesAt > Math.max(now, opensAt) && days.includes(new Date(opensAt).getDay())) return { opensAt, closesAt }
  }
}
