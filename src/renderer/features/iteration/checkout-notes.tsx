import { Hourglass } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Failure } from '@shared/errors'
import { holdsCheckout } from '@shared/lanes'
import { useRepo } from '../../client'
import { Callout } from '../../ui'

/** For a dialog that changes the checkout: why that will wait, or why it failed. */
export function CheckoutNotes({ repoId, error }: { repoId: string; error: Failure | null }): ReactElement {
  const run = useRepo(repoId)?.run
  return (
    <>
      {holdsCheckout(run) && (
        <Callout tone="running" icon={Hourglass}>
          An agent is at work here, so this will wait until #{run.current.iteration} has ended.
        </Callout>
      )}
      {error && (
        <Callout tone="rejected" role="alert">
          {error.message}
        </Callout>
      )}
    </>
  )
}
