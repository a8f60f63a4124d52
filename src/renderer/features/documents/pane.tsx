import type { HTMLAttributes, ReactElement, ReactNode } from 'react'
import { Row } from '../../ui'
import styles from './documents-page.module.css'

interface PaneProps extends Pick<HTMLAttributes<HTMLElement>, 'onKeyDown' | 'children'> {
  title: string
  file?: string
  subtitle: ReactNode
  actions?: ReactNode
}

/** The right-hand side of the page: a heading with its actions, above what fills the rest. */
export function Pane({ title, file, subtitle, actions, onKeyDown, children }: PaneProps): ReactElement {
  return (
    <section className={styles.pane} onKeyDown={onKeyDown}>
      <div className={styles.heading}>
        <div className={styles.titles}>
          <h2 className="truncate">{title}</h2>
          {file && (
            <code className="dim truncate" title={file}>
              {file}
            </code>
          )}
        </div>
        {actions && <Row>{actions}</Row>}
        <p className="dim">{subtitle}</p>
      </div>
      {children}
    </section>
  )
}
