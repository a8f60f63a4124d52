import type { ReactElement, ReactNode } from 'react'
import styles from './pane.module.css'

interface PaneFrameProps {
  label: string
  title: ReactNode
  facts: ReactNode
  actions?: ReactNode
  children: ReactNode
}

/** So that the arrow keys and Space scroll what has just been opened. A control that is in use keeps the focus. */
function takeIdleFocus(scroller: HTMLElement | null): void {
  if (document.activeElement?.matches('body, main, a')) scroller?.focus()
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
      <div ref={takeIdleFocus} className={styles.scroller} data-scroller tabIndex={0} role="group" aria-label="Details">
        <div className={styles.content}>{children}</div>
      </div>
    </section>
  )
}
