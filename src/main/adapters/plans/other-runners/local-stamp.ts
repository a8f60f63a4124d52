import { MINUTE_MS } from '@shared/format'

/** A moment in local time, as the shell scripts name files by it: YYYY-MM-DD and HHMMSS. */
export function localStamp(moment: Date): { date: string; time: string } {
  const local = new Date(moment.getTime() - moment.getTimezoneOffset() * MINUTE_MS).toISOString()
  return { date: local.slice(0, 10), time: local.slice(11, 19).replaceAll(':', '') }
}
