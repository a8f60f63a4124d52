import type { ReactElement } from 'react'
import { Page, PageHeader } from '../../ui'

export function SearchPage(): ReactElement {
  return (
    <Page>
      <PageHeader title="Search" />
    </Page>
  )
}
