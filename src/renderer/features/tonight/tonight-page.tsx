import { ListChecks, MoonStar, Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { dotted, formatTime } from '@shared/format'
import { AGENT_LABELS } from '@shared/labels'
import type { Overview } from '@shared/model/status'
import { routes } from '@shared/routes'
import { useCall, useOverview } from '../../client'
import { Button, Callout, Card, ErrorState, Page, PageHeader, usePhone, LinkButton } from '../../ui'
import { DemoNotice } from '../demo/demo'
import { AddPage } from '../first-run/add-page'
import { InboxList } from '../inbox/inbox-list'
import { openPreflight } from '../preflight/store'
import { controlsOfAll, RunButton } from '../repos/run-controls'
import { RepoTable } from './repo-table'
import { Timeline } from './timeline'
import { Totals } from './totals'

const QUESTIONS_IN_PLACE = 2

function describeQuota({ agent, used, resetsAt }: Overview['quotas'][number]): string {
  return `${AGENT_LABELS[agent]} quota ${Math.round(used * 100)}% used${resetsAt ? `, resets ${formatTime(resetsAt)}` : ''}`
}

function Night(): ReactElement {
  const { repos, inbox, settings, nightStartedAt, quotas } = useOverview()
  const { data, error, reload } = useCall('runs.timeline', {})
  const isPhone = usePhone()
  const hasBegun = data && (data.iterations.length > 0 || data.waits.some((wait) => wait.repoId))
  const subtitle = dotted(
    nightStartedAt ? `Started ${formatTime(nightStartedAt)}` : 'Not started',
    `${settings.concurrency} at a time`,
    settings.until && `nothing new after ${settings.until}`,
    ...quotas.map(describeQuota),
    settings.quotaReservePercent > 0 && quotas.length === 0 && 'quota use unknown',
  )
  const actions = (
    <>
      <Button icon={ListChecks} onPress={() => openPreflight()}>
        Preflight
      </Button>
      {controlsOfAll(repos).map((control) => (
        <RunButton key={control.label} control={control} />
      ))}
    </>
  )
  return (
    <Page>
      <PageHeader title="Tonight" subtitle={subtitle} actions={actions} />
      {repos.some((repo) => repo.demo) && <DemoNotice />}
      <InboxList items={inbox} limit={QUESTIONS_IN_PLACE} />
      <Totals iterations={data?.iterations ?? []} />
      {error && !data && (
        <Card>
          <ErrorState title="The timeline could not be loaded" error={error} onRetry={reload} />
        </Card>
      )}
      {hasBegun && <Timeline {...data} />}
      {data && !hasBegun && (
        <Callout icon={MoonStar} title="The night’s timeline appears here">
          <span className="dim">
            {repos.some((repo) => repo.run)
              ? 'The first iteration is about to begin.'
              : 'Run the preflight, then start your repositories. Each iteration becomes a block that opens its evidence.'}
          </span>
        </Callout>
      )}
      <RepoTable repos={repos} />
      {isPhone && (
        <LinkButton icon={Plus} to={routes.add}>
          Add repository
        </LinkButton>
      )}
    </Page>
  )
}

export function TonightPage(): ReactElement {
  return useOverview().repos.length > 0 ? <Night /> : <AddPage />
}
