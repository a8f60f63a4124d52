import { clsx } from 'clsx'
import { Sunrise } from 'lucide-react'
import type { ReactElement } from 'react'
import { formatTime, plural } from '@shared/format'
import type { Report } from '@shared/model/review'
import { routes } from '@shared/routes'
import { useCall, useOverview } from '../../client'
import { navigate, useRoute, withQuery } from '../../router'
import {
  EmptyState,
  ErrorState,
  LinkButton,
  LoadingState,
  optionsOf,
  PageHeader,
  SegmentedControl,
  usePhone,
} from '../../ui'
import { BackLink } from '../iteration/back-link'
import { IterationPane } from '../iteration/iteration-pane'
import list from '../iteration/list.module.css'
import { keyOf } from '../iteration/names'
import { useKeys } from '../iteration/use-keys'
import { HandOffMenu } from './hand-off-menu'
import { QueueList } from './queue-list'
import { ReportPane } from './report-pane'
import styles from './review.module.css'
import { TrendsView } from './trends-view'
import { useQueue } from './use-queue'

const VIEWS = optionsOf({ review: 'To review', trends: 'Trends' })

function Reviewing({ report }: { report: Report }): ReactElement {
  const isPhone = usePhone()
  const queue = useQueue(report)
  const { items, open, index, place, go, moveOn } = queue
  useKeys({
    j: () => go(open ? (items[index + 1] ?? open) : (place ?? items[0])),
    k: () => go(items[index - 1]),
    u: queue.undo,
  })
  if (!open && report.since === null && report.repos.every(({ ending }) => !ending) && !queue.undo) {
    return (
      <EmptyState
        icon={Sunrise}
        title="Nothing to review"
        actions={<LinkButton to={routes.tonight}>Go to Tonight</LinkButton>}
      >
        Leave some loops running. Their iterations wait for you here, riskiest first.
      </EmptyState>
    )
  }
  return (
    <div className={clsx(list.columns, !open && list.stacked)}>
      {isPhone && open ? (
        <BackLink to={queue.routeOf()}>Morning report</BackLink>
      ) : (
        items.length > 0 && <QueueList queue={queue} />
      )}
      {open ? (
        <IterationPane
          key={keyOf(open)}
          {...open}
          repoName={report.repos.find(({ repoId }) => repoId === open.repoId)?.name}
          onRejected={moveOn}
          onAccept={() => {
            queue.accept([open])
            moveOn()
          }}
        />
      ) : (
        <ReportPane report={report} queue={queue} />
      )}
    </div>
  )
}

export function ReviewPage(): ReactElement {
  const { repos } = useOverview()
  const { data, error, reload } = useCall('review.report', {})
  const { query } = useRoute()
  // An open iteration needs all of a phone's height.
  const hasHeader = !usePhone() || !query.has('iteration')
  const view = query.get('view') === 'trends' ? 'trends' : 'review'
  const waiting =
    data?.since && `${plural(data.items.length + data.omitted, 'iteration')} since ${formatTime(data.since)}`
  return (
    <>
      <div className={styles.top} hidden={!hasHeader}>
        <PageHeader
          title="Review"
          subtitle={waiting ?? 'What is new since your last review'}
          actions={
            <>
              <SegmentedControl
                aria-label="View"
                options={VIEWS}
                value={view}
                onChange={(chosen) => navigate(withQuery(routes.review, { view: chosen === 'trends' ? chosen : null }))}
              />
              {repos.length > 0 && <HandOffMenu />}
            </>
          }
        />
      </div>
      {view === 'trends' && <TrendsView />}
      {view === 'review' && data && <Reviewing report={data} />}
      {view === 'review' && !data && (error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />)}
    </>
  )
}
