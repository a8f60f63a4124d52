import { DAY_MS, formatClock, formatTime, MINUTE_MS, SECOND_MS } from '@shared/format'

const STEPS_MS = [
  ...[5, 10, 15, 30].map((seconds) => seconds * SECOND_MS),
  ...[1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * MINUTE_MS),
]
const MIN_SPAN_MS = 20 * SECOND_MS
const MAX_TICKS = 7
/** Room to the right of the last block, so that a running one is seen to grow. */
const HEADROOM = 1.04

export interface TimeAxis {
  ticks: number[]
  label: (at: number) => string
  /** Where a moment falls, from 0 to 100, kept inside the axis. */
  percentAt: (at: number) => number
}

/** An axis whose ticks fall on round local times. */
export function timeAxis(from: number, to: number): TimeAxis {
  const span = Math.max((to - from) * HEADROOM, MIN_SPAN_MS)
  const step = STEPS_MS.find((ms) => span / ms < MAX_TICKS) ?? Math.ceil(span / MAX_TICKS / DAY_MS) * DAY_MS
  const midnight = new Date(from).setHours(0, 0, 0, 0)
  const ticks: number[] = []
  for (let at = midnight + Math.ceil((from - midnight) / step) * step; at < from + span; at += step) ticks.push(at)
  const label = (at: number): string => {
    if (step < MINUTE_MS) return `${formatClock(at)}:${String(new Date(at).getSeconds()).padStart(2, '0')}`
    return span > DAY_MS ? formatTime(at) : formatClock(at)
  }
  return { ticks, label, percentAt: (at) => Math.min(100, Math.max(0, (100 * (at - from)) / span)) }
}
