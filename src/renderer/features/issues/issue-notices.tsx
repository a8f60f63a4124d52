import { RefreshCw, ShieldAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { plural } from '@shared/format'
import type { ForgeStatus } from '@shared/model/issues'
import { client, useAction } from '../../client'
import { Button, Callout, toast } from '../../ui'
import styles from './issues.module.css'
import { useForgeReading } from './use-forge'

const MAX_SHOWN = 3

export function ReadIssuesButton({ repoId, size }: { repoId: string; size?: 'sm' }): ReactElement {
  const reading = useForgeReading(repoId, true)
  return (
    <Button size={size} icon={RefreshCw} isPending={reading.pending} onPress={() => reading.again()}>
      Read again
    </Button>
  )
}

interface NoticesProps {
  repoId: string
  status: ForgeStatus
  hasTasks: boolean
}

export function IssueNotices({ repoId, status: { label, problem, ignored }, hasTasks }: NoticesProps): ReactElement {
  const leave = useAction(async () => {
    await client.call('settings.set', { repoId, settings: { issues: null, pullRequests: false } })
    toast('The loop works from a plan again.')
  })
  const actions = !hasTasks && (
    <>
      <Button size="sm" variant="ghost" onPress={() => leave.run()}>
        Use a plan instead
      </Button>
      <ReadIssuesButton repoId={repoId} size="sm" />
    </>
  )
  return (
    <>
      {problem && (
        <Callout role="alert" tone="rejected" title={`The issues labelled ${label} cannot be read`} actions={actions}>
          {problem}
          {hasTasks && ' The board shows them as they last were.'}
        </Callout>
      )}
      {ignored.length > 0 && (
        <Callout
          tone="attention"
          icon={ShieldAlert}
          title={`${plural(ignored.length, 'issue is', 'issues are')} left out`}
        >
          <ul className={styles.list}>
            {ignored.slice(0, MAX_SHOWN).map(({ id, url, why }) => (
              <li key={id}>
                <a className="link" href={url} target="_blank" rel="noreferrer">
                  {id}
                </a>{' '}
                {why}
              </li>
            ))}
          </ul>
        </Callout>
      )}
    </>
  )
}
