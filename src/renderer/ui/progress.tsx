import type { ReactElement } from 'react'
import styles from './progress.module.css'
import type { Tone } from './tone'

interface ProgressProps {
  label: string
  value: number
  max: number
  tone?: Tone
  /** The part of `value` that is drawn in green. */
  verified?: number
}

export function Progress({ label, value, max, tone = 'neutral', verified = 0 }: ProgressProps): ReactElement {
  const share = (part: number): string => `${max > 0 ? Math.min(100, (100 * part) / max) : 0}%`
  return (
    <div role="progressbar" aria-label={label} aria-valuenow={value} aria-valuemax={max} className={styles.track}>
      <span data-tone="verified" style={{ width: share(verified) }} />
      <span data-tone={tone} style={{ width: share(value - verified) }} />
    </div>
  )
}
