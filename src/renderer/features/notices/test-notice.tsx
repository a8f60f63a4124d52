import { Bell } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { CallOutput } from '@shared/contract'
import { client, desktop, refresh, useAction } from '../../client'
import { Button, Callout, type Tone } from '../../ui'
import { askToNotify } from './browser-notices'

const BROWSER_REFUSES = {
  target: 'This browser',
  problem: 'It does not let this page notify. Allow that in its site settings, or add a webhook.',
}

type Results = CallOutput<'notices.test'>

/** The heartbeat reaches a monitor, not the user. */
function summaryOf(results: Results): { text: string; tone: Tone } {
  const reached = results.some(({ target, problem }) => problem === null && target !== 'Heartbeat')
  if (results.includes(BROWSER_REFUSES) && !reached) return { text: 'Not delivered.', tone: 'rejected' }
  if (results.some(({ problem }) => problem)) return { text: 'Not delivered everywhere.', tone: 'attention' }
  return { text: 'Sent. If you saw nothing, check your system’s notification and focus settings.', tone: 'neutral' }
}

export function TestNotice(): ReactElement {
  const [results, setResults] = useState<Results | null>(null)
  const test = useAction(async () => {
    const refused = (await askToNotify()) ? [] : [BROWSER_REFUSES]
    setResults([...refused, ...(await client.call('notices.test', {}))])
    await refresh('notices.results')
  })
  const button = (
    <Button size="sm" isPending={test.pending} onPress={() => test.run()}>
      Send a test notification
    </Button>
  )
  return (
    <Callout role="status" icon={Bell} tone={results ? summaryOf(results).tone : 'neutral'} actions={button}>
      {results
        ? summaryOf(results).text
        : `Make sure that a question would reach you.${desktop ? '' : ' A browser notifies only while this page is open; a webhook always does.'}`}
      {results?.map(({ target, problem }, index) => (
        <p key={index} className="dim">
          {target}: {problem ?? 'delivered'}
        </p>
      ))}
    </Callout>
  )
}
