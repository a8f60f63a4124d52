import type { ReactElement } from 'react'
import type { InboxItem } from '@shared/model/inbox'
import { routes } from '@shared/routes'
import { hrefOf } from '../../router'
import { InboxCard } from './inbox-card'

/** What holds up the most work comes first. */
const URGENCY: InboxItem['kind'][] = ['login', 'account', 'decide', 'blocked', 'held-up', 'parked', 'host', 'warning']

/** Shows up to `limit` items, and links to the inbox for the rest. */
export function InboxList({ items, limit = items.length }: { items: InboxItem[]; limit?: number }): ReactElement {
  const sorted = [...items].sort(
    (a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind) || a.createdAt.localeCompare(b.createdAt),
  )
  return (
    <>
      {sorted.slice(0, limit).map((item) => (
        <InboxCard key={item.id} item={item} />
      ))}
      {items.length > limit && (
        <p>
          <a className="link" href={hrefOf(routes.inbox)}>
            {items.length - limit} more in the inbox
          </a>
        </p>
      )}
    </>
  )
}
