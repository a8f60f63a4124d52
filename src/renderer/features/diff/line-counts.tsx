import type { ReactElement } from 'react'
import type { DiffFile } from '@shared/model/diff'
import styles from './diff.module.css'

export function LineCounts({ linesAdded, linesRemoved }: Pick<DiffFile, 'linesAdded' | 'linesRemoved'>): ReactElement {
  return (
    <span className={styles.counts}>
      {linesAdded > 0 && <span data-tone="verified">+{linesAdded.toLocaleString('en-US')}</span>}
      {linesRemoved > 0 && <span data-tone="rejected">−{linesRemoved.toLocaleString('en-US')}</span>}
    </span>
  )
}
