import { useEffect, useState } from 'react'
import { SECOND_MS } from '@shared/format'

/** The time in epoch milliseconds, renewed at an interval. */
export function useNow(everyMs = SECOND_MS): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs)
    return () => clearInterval(timer)
  }, [everyMs])
  return now
}
