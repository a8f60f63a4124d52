import { CircleAlert, RotateCw, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { Failure } from '@shared/errors'
import { Button } from './button'
import { Spinner } from './spinner'
import styles from './states.module.css'
import type { Tone } from './tone'

interface EmptyStateProps {
  icon: LucideIcon
  title: string
  tone?: Tone
  actions?: ReactNode
  /** What to do next. */
  children?: ReactNode
}

export function EmptyState({ icon: Icon, title, tone = 'neutral', actions, children }: EmptyStateProps): ReactElement {
  return (
    <div className={styles.state} role={tone === 'rejected' ? 'alert' : undefined}>
      <span className={styles.emblem} data-tone={tone}>
        <Icon size={20} aria-hidden />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  )
}

export function LoadingState({ children = 'Loading…' }: { children?: ReactNode }): ReactElement {
  return (
    <div className={`${styles.state} ${styles.loading}`} role="status">
      <Spinner size={18} />
      <p>{children}</p>
    </div>
  )
}

interface ErrorStateProps {
  error: Pick<Failure, 'message'>
  title?: string
  onRetry?: () => void
}

export function ErrorState({ error, title = 'This could not be loaded', onRetry }: ErrorStateProps): ReactElement {
  const retry = onRetry && (
    <Button icon={RotateCw} onPress={onRetry}>
      Try again
    </Button>
  )
  return (
    <EmptyState icon={CircleAlert} tone="rejected" title={title} actions={retry}>
      {error.message}
    </EmptyState>
  )
}
