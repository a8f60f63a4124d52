import { clsx } from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { hrefOf } from '../router'
import styles from './button.module.css'
import { Spinner } from './spinner'
import { Tooltip } from './tooltip'

interface Look {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
  size?: 'sm' | 'md'
  icon?: LucideIcon
  className?: string
  children?: ReactNode
}

export type ButtonProps = Look & Omit<Aria.ButtonProps, keyof Look>

function classOf({ variant = 'secondary', size, className }: Look): string {
  return clsx(styles.button, styles[variant], size === 'sm' && styles.small, className)
}

/** Use `onPress`. While `isPending` it shows a spinner and ignores presses. */
export function Button({ variant, size, className, icon: Icon, children, ...props }: ButtonProps): ReactElement {
  return (
    <Aria.Button {...props} className={classOf({ variant, size, className })}>
      {props.isPending ? <Spinner /> : Icon && <Icon size={15} aria-hidden />}
      {children}
    </Aria.Button>
  )
}

/** A button with only an icon; `label` is its name and its tooltip. */
export function IconButton({
  label,
  className,
  ...props
}: Omit<ButtonProps, 'children'> & { icon: LucideIcon; label: string }): ReactElement {
  return (
    <Tooltip text={label}>
      <Button variant="ghost" {...props} aria-label={label} className={clsx(styles.square, className)} />
    </Tooltip>
  )
}

/** A link to a route that looks like a button. */
export function LinkButton({ to, icon: Icon, children, ...look }: Look & { to: string }): ReactElement {
  return (
    <a href={hrefOf(to)} className={classOf(look)}>
      {Icon && <Icon size={15} aria-hidden />}
      {children}
    </a>
  )
}
