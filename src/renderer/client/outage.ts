import { create } from 'zustand'
import { Failure } from '@shared/errors'

interface Outage {
  failure: Failure | null
  /** When the engine went out of reach, in epoch milliseconds. */
  since: number | null
  /** A server answers at this address and refuses the page's token, as a restarted one does. */
  isRefused: boolean
}

export const NO_OUTAGE: Outage = { failure: null, since: null, isRefused: false }

export const useOutage = create<Outage>(() => NO_OUTAGE)
