import { Workflow } from 'lucide-react'
import type { ReactElement } from 'react'
import type { LaneAdvice } from '@shared/contract/lanes'
import { plural } from '@shared/format'
import { saveGlobalSettings, useAction, useOverview } from '../../client'
import { Button, Callout } from '../../ui'

interface LaneNotesProps {
  lanes: number
  advice: LaneAdvice
  onPropose: () => void
}

/** What stands between the lane count that was typed and that many tasks going well at once. */
export function LaneNotes({ lanes, advice: { oneLane, noOrder }, onPropose }: LaneNotesProps): ReactElement {
  const { concurrency } = useOverview().settings
  const raise = useAction(() => saveGlobalSettings({ concurrency: lanes }))
  if (oneLane) return <Callout role="status">{oneLane}</Callout>
  const raiseButton = (
    <Button size="sm" isPending={raise.pending} onPress={() => raise.run()}>
      Allow {lanes}
    </Button>
  )
  const proposeButton = (
    <Button size="sm" onPress={onPropose}>
      Propose dependencies…
    </Button>
  )
  return (
    <>
      {concurrency < lanes && (
        <Callout role="status" tone="attention" actions={raiseButton}>
          Your limit for all repositories is {plural(concurrency, 'agent')} at a time, so {lanes - concurrency} of the{' '}
          {lanes} lanes would queue.
        </Callout>
      )}
      {noOrder && (
        <Callout role="status" icon={Workflow} actions={noOrder.canPropose && proposeButton}>
          {noOrder.message}
        </Callout>
      )}
    </>
  )
}
