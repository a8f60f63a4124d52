import { clsx } from 'clsx'
import type { ReactElement, ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { hrefOf } from '../router'
import styles from './tabs.module.css'

interface TabsProps<T extends string> {
  'aria-label': string
  tabs: { id: T; label: string; count?: number }[]
  value: T
  onChange: (id: T) => void
  className?: string
  /** The content of the selected tab. */
  children: ReactNode
}

export function Tabs<T extends string>({
  tabs,
  value,
  onChange,
  className,
  children,
  ...props
}: TabsProps<T>): ReactElement {
  return (
    <Aria.Tabs
      selectedKey={value}
      onSelectionChange={(key) => onChange(key as T)}
      className={clsx(styles.tabs, className)}
    >
      <Aria.TabList {...props} className={clsx(styles.list, styles.ruled)}>
        {tabs.map(({ id, label, count }) => (
          <Aria.Tab key={id} id={id} className={styles.tab}>
            {label}
            {count !== undefined && <span className={styles.count}>{count}</span>}
          </Aria.Tab>
        ))}
      </Aria.TabList>
      <Aria.TabPanel key={value} id={value} className={styles.panel}>
        {children}
      </Aria.TabPanel>
    </Aria.Tabs>
  )
}

interface LinkTabsProps {
  'aria-label': string
  links: { to: string; label: string; current: boolean }[]
}

/** Tabs that are routes. */
export function LinkTabs({ links, ...props }: LinkTabsProps): ReactElement {
  return (
    <nav {...props} className={styles.list}>
      {links.map(({ to, label, current }) => (
        <a key={to} href={hrefOf(to)} aria-current={current ? 'page' : undefined} className={styles.tab}>
          {label}
        </a>
      ))}
    </nav>
  )
}
