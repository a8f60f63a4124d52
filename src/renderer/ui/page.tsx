import { clsx } from 'clsx'
import type { ReactElement, ReactNode } from 'react'
import styles from './page.module.css'

/** Fills the screen's area, scrolls, and stacks its children. `narrow` suits forms and reading. */
export function Page({ narrow, children }: { narrow?: boolean; children: ReactNode }): ReactElement {
  return (
    <div className={styles.page}>
      <div className={clsx(styles.content, narrow && styles.narrow)}>{children}</div>
    </div>
  )
}

interface PageHeaderProps {
  title: ReactNode
  subtitle?: ReactNode
  actions?: ReactNode
}

export function PageHeader({ title, subtitle, actions }: PageHeaderProps): ReactElement {
  return (
    <div className={styles.header}>
      <div className={styles.titles}>
        <h1>{title}</h1>
        {subtitle && <p className="dim">{subtitle}</p>}
      </div>
      {actions && <Row>{actions}</Row>}
    </div>
  )
}

/** Controls or words side by side, wrapping when there is no room. */
export function Row({ className, children }: { className?: string; children: ReactNode }): ReactElement {
  return <div className={clsx(styles.row, className)}>{children}</div>
}
