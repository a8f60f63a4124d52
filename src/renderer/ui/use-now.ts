import { useEffect, useState } from 'react'
import { SECOND_MS } from '@shared/format'
import { useOutage } from '../client/outage'

/** The time in epoch milliseconds, renewed at an interval. It stands still while the engine is out of reach. */
export function useNow(everyMs = SECOND_MS): number {
  const [now, setNow] = useState(Date.now)
  const isStale = useOutage((outage) => outage.failure !== null)
  useEffect(() => {
    if (isStale) return
    const timer = setInterval(() => setNow(Date.now()), everyMs)
    return () => clearInterval(timer)
  }, [everyMs, isStale])
  return now
}
