import { clsx } from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import styles from './overlay.module.css'

/** `trigger` is a Button or an IconButton. */
export function Menu({ trigger, children }: { trigger: ReactNode; children: ReactNode }): ReactElement {
  return (
    <Aria.MenuTrigger>
      {trigger}
      <Aria.Popover placement="bottom end" offset={4} className={styles.popover}>
        <Aria.Menu className={styles.list}>{children}</Aria.Menu>
      </Aria.Popover>
    </Aria.MenuTrigger>
  )
}

interface MenuItemProps extends Pick<Aria.MenuItemProps, 'id' | 'onAction' | 'isDisabled'> {
  icon?: LucideIcon
  danger?: boolean
  /** Shown at the end of the line, such as a Kbd. */
  hint?: ReactNode
  children: string
}

export function MenuItem({ icon: Icon, danger, hint, children, ...props }: MenuItemProps): ReactElement {
  return (
    <Aria.MenuItem {...props} textValue={children} className={clsx(styles.item, danger && styles.danger)}>
      {Icon && <Icon size={15} aria-hidden />}
      <span className={styles.itemText}>{children}</span>
      {hint}
    </Aria.MenuItem>
  )
}

export function MenuSeparator(): ReactElement {
  return <Aria.Separator className={styles.separator} />
}
