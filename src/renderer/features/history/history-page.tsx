import type { ReactElement } from 'react'
import { Page, PageHeader } from '../../ui'

export function HistoryPage({ repoId, iteration }: { repoId: string; iteration: number | null }): ReactElement {
  return (
    <Page>
      <PageHeader title="History" subtitle={iteration ?? repoId} />
    </Page>
  )
}
