import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import styles from './badge.module.css'
import type { Tone } from './tone'

interface BadgeProps {
  tone?: Tone
  icon?: LucideIcon
  title?: string
  children: ReactNode
}

export function Badge({ tone = 'neutral', icon: Icon, title, children }: BadgeProps): ReactElement {
  return (
    <span className={styles.badge} data-tone={tone} title={title}>
      {Icon && <Icon size={12} aria-hidden />}
      <span className="truncate">{children}</span>
    </span>
  )
}

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent)

/** A key or a chord. "Mod" stands for ⌘ on a Mac and Ctrl elsewhere, as in "Mod+K". */
export function Kbd({ children }: { children: string }): ReactElement {
  return <kbd className={styles.kbd}>{children.replace('Mod+', IS_MAC ? '⌘' : 'Ctrl ')}</kbd>
}
