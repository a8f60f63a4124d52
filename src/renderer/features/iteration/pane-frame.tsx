import type { ReactElement, ReactNode } from 'react'
import styles from './pane.module.css'

interface PaneFrameProps {
  label: string
  title: ReactNode
  facts: ReactNode
  actions?: ReactNode
  children: ReactNode
}

/** A heading that stays, above content that scrolls. */
export function PaneFrame({ label, title, facts, actions, children }: PaneFrameProps): ReactElement {
  return (
    <section className={styles.pane} aria-label={label}>
      <div className={styles.header}>
        <div className={styles.titles}>
          <h2>{title}</h2>
          <div className={styles.facts}>{facts}</div>
        </div>
        {actions}
      </div>
      <div className={styles.scroller} data-scroller tabIndex={0} role="group" aria-label="Details">
        <div className={styles.content}>{children}</div>
      </div>
    </section>
  )
}
