import { Inbox } from 'lucide-react'
import type { ReactElement } from 'react'
import { plural } from '@shared/format'
import { useOverview } from '../../client'
import { EmptyState, Page, PageHeader } from '../../ui'
import { InboxList } from './inbox-list'

export function InboxPage(): ReactElement {
  const { inbox } = useOverview()
  return (
    <Page narrow>
      <PageHeader
        title="Inbox"
        subtitle={inbox.length > 0 && `${plural(inbox.length, 'thing waits', 'things wait')} for you`}
      />
      {inbox.length > 0 ? (
        <InboxList items={inbox} />
      ) : (
        <EmptyState icon={Inbox} title="Nothing needs you">
          Questions, blocks, parked tasks, refused hosts and lost logins arrive here, and stay until you deal with them.
        </EmptyState>
      )}
    </Page>
  )
}
