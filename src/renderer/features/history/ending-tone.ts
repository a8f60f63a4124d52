import type { RunEnding } from '@shared/model/run'
import type { Tone } from '../../ui'

/** A complete plan is green only when checks stand behind every task. */
export function endingTone({ outcome, unverified }: RunEnding): Tone {
  if (outcome === 'complete') return unverified === 0 ? 'verified' : 'neutral'
  return outcome === 'stopped' ? 'neutral' : 'attention'
}
