import type { ReactElement } from 'react'
import { dotted, formatRoughDuration, formatUsage } from '@shared/format'
import type { Usage } from '@shared/model/agent'
import type { Draft } from '@shared/model/draft'
import type { RepoStatus } from '@shared/model/status'
import { client, useAction } from '../../client'
import { Button, Card, Page, Spinner, useNow } from '../../ui'
import styles from './drafting.module.css'

interface WorkingProps {
  repo: RepoStatus
  working: NonNullable<Draft['working']>
  usage: Usage
}

export function Working({ repo, working: { startedAt, steps }, usage }: WorkingProps): ReactElement {
  const now = useNow()
  const cancel = useAction(() => client.call('drafting.cancel', { repoId: repo.id }))
  const isCounted = (usage.costUsd ?? usage.tokens) !== null
  return (
    <Page>
      <div className={styles.column}>
        <div className={styles.intro}>
          <h2>Drafting a plan for {repo.name}</h2>
          <p className="dim">This can take a few minutes. It goes on if you leave this page.</p>
        </div>
        <Card tone="running">
          <div className={styles.status}>
            <Spinner />
            <strong role="status">The agent is reading and writing its draft</strong>
            <span className="dim numeric">
              {dotted(formatRoughDuration(now - Date.parse(startedAt)), isCounted && formatUsage(usage))}
            </span>
            <Button size="sm" isPending={cancel.pending} onPress={() => cancel.run()}>
              Cancel
            </Button>
          </div>
          <ol aria-label="What the agent is doing" className={styles.steps}>
            {steps.length === 0 && <li>Waiting for its first step…</li>}
            {steps.map(({ tool, text }, index) => (
              <li key={index} className="truncate">
                {tool && <b>{tool}</b>}
                {text}
              </li>
            ))}
          </ol>
        </Card>
      </div>
    </Page>
  )
}
