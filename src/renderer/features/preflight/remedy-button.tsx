import type { ReactElement } from 'react'
import type { PreflightFinding } from '@shared/contract/setup'
import { client, useAction } from '../../client'
import { Button } from '../../ui'
import { useRemedies } from './store'

interface RemedyButtonProps {
  remedy: NonNullable<PreflightFinding['remedy']>
  repoIds: string[]
}

/** Saves the setting that fixes a finding, after which the preflight runs again. */
export function RemedyButton({ remedy: { label, settings }, repoIds }: RemedyButtonProps): ReactElement {
  const apply = useAction(async () => {
    await Promise.all(repoIds.map((repoId) => client.call('settings.set', { repoId, settings })))
    useRemedies.setState(({ applied }) => ({ applied: applied + 1 }))
  })
  return (
    <Button size="sm" isDisabled={apply.pending} onPress={() => apply.run()}>
      {label}
    </Button>
  )
}
