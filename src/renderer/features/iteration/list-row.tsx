import type { ReactElement, ReactNode } from 'react'
import { hrefOf } from '../../router'
import styles from './list.module.css'

interface ListRowProps {
  to: string
  current: boolean
  mark: ReactNode
  title: string
  /** Stands at the end of the title's line. */
  signs?: ReactNode
  /** The lines below the title. */
  children: ReactNode
}

/** Tab stops only at the current row, as the list can be long and has keys of its own. */
export function ListRow({ to, current, mark, title, signs, children }: ListRowProps): ReactElement {
  return (
    <a href={hrefOf(to)} className={styles.row} aria-current={current || undefined} tabIndex={current ? 0 : -1}>
      {mark}
      <span className={styles.title} title={title}>
        {title}
      </span>
      <span className={styles.signs}>{signs}</span>
      <span className={styles.below}>{children}</span>
    </a>
  )
}
