import { Bell } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { CallOutput } from '@shared/contract'
import { client, desktop, useAction } from '../../client'
import { Button, Callout } from '../../ui'
import { askToNotify } from './browser-notices'

const BROWSER_REFUSES = {
  target: 'This browser',
  problem: 'It does not let this page notify. Allow that in its site settings, or add a webhook.',
}

export function TestNotice(): ReactElement {
  const [results, setResults] = useState<CallOutput<'notices.test'> | null>(null)
  const test = useAction(async () => {
    const refused = (await askToNotify()) ? [] : [BROWSER_REFUSES]
    setResults([...refused, ...(await client.call('notices.test', {}))])
  })
  const button = (
    <Button size="sm" isPending={test.pending} onPress={() => test.run()}>
      Send a test notification
    </Button>
  )
  return (
    <Callout
      role="status"
      icon={Bell}
      tone={results?.some(({ problem }) => problem) ? 'attention' : 'neutral'}
      actions={button}
    >
      {results
        ? 'Sent. If you saw nothing, check your system’s notification and focus settings.'
        : `Make sure that a question would reach you.${desktop ? '' : ' A browser notifies only while this page is open; a webhook always does.'}`}
      {results?.map(({ target, problem }, index) => (
        <p key={index} className="dim">
          {target}: {problem ?? 'delivered'}
        </p>
      ))}
    </Callout>
  )
}
