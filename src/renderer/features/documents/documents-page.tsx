import type { ReactElement } from 'react'
import { Page, PageHeader } from '../../ui'

export function DocumentsPage({ repoId }: { repoId: string }): ReactElement {
  return (
    <Page>
      <PageHeader title="PRD and prompts" subtitle={repoId} />
    </Page>
  )
}
