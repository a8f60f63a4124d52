import { clsx } from 'clsx'
import { CircleAlert, Info, ShieldCheck, TriangleAlert, type LucideIcon } from 'lucide-react'
import type { HTMLAttributes, ReactElement, ReactNode } from 'react'
import styles from './card.module.css'
import type { Tone } from './tone'

interface CardProps extends Omit<HTMLAttributes<HTMLElement>, 'title'> {
  title?: ReactNode
  actions?: ReactNode
  tone?: Tone
  /** Lets a table or a list run to the card's edges. */
  flush?: boolean
}

export function Card({ title, actions, tone, flush, className, children, ...props }: CardProps): ReactElement {
  return (
    <section {...props} data-tone={tone} className={clsx(styles.card, flush && styles.flush, className)}>
      {title && (
        <div className={styles.header}>
          <h2>{title}</h2>
          {actions}
        </div>
      )}
      {children}
    </section>
  )
}

const CALLOUT_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  running: Info,
  verified: ShieldCheck,
  attention: TriangleAlert,
  rejected: CircleAlert,
}

interface CalloutProps extends Pick<CardProps, 'title' | 'actions' | 'tone' | 'role' | 'className' | 'children'> {
  icon?: LucideIcon
}

/** A message within a page: a warning, a failure or a note. */
export function Callout({
  tone = 'neutral',
  icon,
  title,
  actions,
  className,
  role,
  children,
}: CalloutProps): ReactElement {
  const Icon = icon ?? CALLOUT_ICONS[tone]
  return (
    <div role={role} data-tone={tone} className={clsx(styles.callout, className)}>
      <Icon size={16} aria-hidden />
      <div className={styles.message}>
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  )
}
