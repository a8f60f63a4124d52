import { CircleHelp } from 'lucide-react'
import type { ReactElement } from 'react'
import { dotted, formatRoughDuration, formatTime, formatUsage, plural, SECOND_MS } from '@shared/format'
import { endingLabel, WAIT_LABELS } from '@shared/labels'
import type { RepoReport } from '@shared/model/review'
import { routes } from '@shared/routes'
import { useRepo } from '../../client'
import { hrefOf } from '../../router'
import { Badge, Callout, Card, LinkButton, Mark, Sentence, verdictLook } from '../../ui'
import { endingTone } from '../history/ending-tone'
import { PullRequests } from '../issues/pull-requests'
import { HandOffMenu } from './hand-off-menu'
import styles from './review.module.css'

const IDLE_LABELS = { ...WAIT_LABELS, stopped: 'Not running' }
const IDLE_TONES: Partial<Record<keyof typeof IDLE_LABELS, string>> = { stopped: 'neutral', queue: 'queued' }
const COUNTED = [
  ['verified', 'verified', 'verified'],
  ['unverified', 'unverified', 'unverified'],
  ['rejected', 'rejected', 'rejected'],
  ['other', 'no-progress', 'unfinished'],
] as const

function TimeSpent({ workedMs, idle }: RepoReport): ReactElement {
  const idleParts = idle.filter(({ ms }) => ms >= SECOND_MS)
  const parts = [
    { label: 'Working', ms: workedMs, tone: 'running' },
    ...idleParts.map(({ reason, ms }) => ({
      label: IDLE_LABELS[reason],
      ms,
      tone: IDLE_TONES[reason] ?? 'attention',
    })),
  ]
  return (
    <div className={styles.time}>
      <div aria-hidden>
        {parts.map(({ label, ms, tone }) => (
          <span key={label} data-tone={tone} style={{ flexGrow: ms }} />
        ))}
      </div>
      <ul aria-label="Where the time went">
        {parts.map(({ label, ms, tone }) => (
          <li key={label} data-tone={tone}>
            {label} {formatRoughDuration(ms)}
          </li>
        ))}
      </ul>
    </div>
  )
}

export function RepoCard({ report }: { report: RepoReport }): ReactElement {
  const { repoId, name, ending, questions, commits, workedMs } = report
  const repo = useRepo(repoId)
  // A rejection or a new task since the run ended takes the green away.
  const reopened = ending?.outcome === 'complete' && (!repo || repo.verified < repo.total)
  const counts = COUNTED.filter(([field]) => report[field] > 0)
  return (
    <Card
      aria-label={name}
      className={styles.repo}
      title={
        <>
          <span className="truncate" title={name}>
            {repo ? <a href={hrefOf(routes.repo(repoId, 'history'))}>{name}</a> : name}
          </span>
          {ending && <Badge tone={reopened ? 'neutral' : endingTone(ending)}>{endingLabel(ending)}</Badge>}
          {repo?.run && <Badge tone="running">{repo.activity}</Badge>}
        </>
      }
      actions={<HandOffMenu repoId={repoId} />}
    >
      <div className={styles.counts}>
        {counts.map(([field, verdict, word]) => (
          <Mark key={field} {...verdictLook(verdict)}>{`${report[field]} ${word}`}</Mark>
        ))}
        {!!report.rejectedByUser && (
          <Mark {...verdictLook('rejected')}>{`${report.rejectedByUser} rejected by you`}</Mark>
        )}
        {counts.length === 0 ? (
          <span className="dim">Nothing new to review</span>
        ) : (
          <span className="dim">
            {dotted(
              (report.costUsd ?? report.tokens) !== null && formatUsage(report),
              plural(commits, 'commit'),
              commits > 0 && `+${report.linesAdded} −${report.linesRemoved}`,
            )}
          </span>
        )}
      </div>
      {ending && !questions.some((question) => ending.message.includes(question)) && (
        <p className="dim">
          <Sentence>{dotted(`Ended ${formatTime(ending.at)}`, ending.message)}</Sentence>
        </p>
      )}
      {questions.map((question, index) => (
        <Callout
          key={index}
          tone="attention"
          icon={CircleHelp}
          actions={
            <LinkButton size="sm" to={routes.inbox}>
              Answer
            </LinkButton>
          }
        >
          <span className={styles.question} title={question}>
            <Sentence>{question}</Sentence>
          </span>
        </Callout>
      ))}
      {workedMs > 0 && <TimeSpent {...report} />}
      {repo && !repo.parentId && <PullRequests repoId={repoId} />}
    </Card>
  )
}
