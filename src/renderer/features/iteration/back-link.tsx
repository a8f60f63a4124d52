import { ArrowLeft } from 'lucide-react'
import type { ReactElement } from 'react'
import { LinkButton } from '../../ui'
import styles from './list.module.css'

/** Stands above a pane that, on a phone, has taken the place of its list. */
export function BackLink({ to, children }: { to: string; children: string }): ReactElement {
  return (
    <LinkButton size="sm" variant="ghost" icon={ArrowLeft} to={to} className={styles.back}>
      {children}
    </LinkButton>
  )
}
