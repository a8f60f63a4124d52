import type { ReactElement } from 'react'
import { Page, PageHeader } from '../../ui'

export function BoardPage({ repoId }: { repoId: string }): ReactElement {
  return (
    <Page>
      <PageHeader title="Board" subtitle={repoId} />
    </Page>
  )
}
