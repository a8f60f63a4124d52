import type { ReactElement } from 'react'
import { Page, PageHeader } from '../../ui'

export function ReviewPage(): ReactElement {
  return (
    <Page>
      <PageHeader title="Review" />
    </Page>
  )
}
