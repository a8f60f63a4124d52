import { Clapperboard } from 'lucide-react'
import type { ReactElement } from 'react'
import { routes } from '@shared/routes'
import { client, useAction } from '../../client'
import { navigate } from '../../router'
import { Button, Callout } from '../../ui'

export async function startDemo(): Promise<void> {
  await client.call('demo.start', {})
  navigate(routes.tonight)
}

export function DemoOffer(): ReactElement {
  const start = useAction(startDemo)
  const button = (
    <Button isPending={start.pending} onPress={() => start.run()}>
      Try the demo
    </Button>
  )
  return (
    <Callout icon={Clapperboard} title="See a night in a minute" actions={button}>
      <span className="dim">
        A scripted agent edits, tests and commits in sample repositories. No account, network or cost.
      </span>
    </Callout>
  )
}

export function DemoNotice(): ReactElement {
  const remove = useAction(() => client.call('demo.remove', {}))
  const button = (
    <Button size="sm" isPending={remove.pending} onPress={() => remove.run()}>
      Remove the demo
    </Button>
  )
  return (
    <Callout icon={Clapperboard} actions={button}>
      <strong>The demo’s agent is scripted.</strong>{' '}
      <span className="dim">No model is called. The edits, commits, checks and verdicts are real.</span>
    </Callout>
  )
}
