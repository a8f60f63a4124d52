import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { hrefOf, useRoute, withQuery } from '../../router'
import { Card } from '../../ui'
import styles from './settings.module.css'

export interface Section {
  id: string
  title: string
  icon: LucideIcon
  content: ReactNode
}

/** One group at a time, chosen by the route's `section`. */
export function SettingsLayout({ sections, note }: { sections: Section[]; note: string }): ReactElement {
  const { path, query } = useRoute()
  const current = sections.find(({ id }) => id === query.get('section')) ?? sections[0]
  return (
    <div className={styles.layout}>
      <nav aria-label="Groups of settings" className={styles.nav}>
        {sections.map(({ id, title, icon: Icon }) => (
          <a
            key={id}
            href={hrefOf(withQuery(path, { section: id }))}
            aria-current={id === current?.id ? 'page' : undefined}
          >
            <Icon size={15} aria-hidden />
            {title}
          </a>
        ))}
      </nav>
      <div key={current?.id} className={styles.groups}>
        {current?.content}
        <p className={styles.note}>{note}</p>
      </div>
    </div>
  )
}

export function Group({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <Card flush title={title}>
      {children}
    </Card>
  )
}
