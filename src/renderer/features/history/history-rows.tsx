import { Flag, Rewind, Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { dotted, formatRoughDuration, formatTime, formatUsage, plural } from '@shared/format'
import { endingLabel, verdictLabel } from '@shared/labels'
import type { IterationRow } from '@shared/model/iteration'
import type { Run } from '@shared/model/run'
import { wasRewound } from '@shared/rewound'
import { taskName } from '@shared/task-names'
import { useRepo } from '../../client'
import { hrefOf } from '../../router'
import { Mark, Sentence, VerdictMark } from '../../ui'
import { ListRow } from '../iteration/list-row'
import { elapsedMs } from '../iteration/names'
import styles from './history.module.css'

interface Linked {
  to: string
  current: boolean
}

export function HistoryRow({ row, ...link }: Linked & { row: IterationRow }): ReactElement {
  const { iteration, verdict, reason, flags, review } = row
  const ms = elapsedMs(row)
  const signs = (
    <>
      {flags.length > 0 && (
        <Mark iconOnly tone="attention" icon={Flag}>
          {plural(flags.length, 'flag')}
        </Mark>
      )}
      {review?.decision === 'rejected' && (
        <Mark iconOnly tone="rejected" icon={Undo2}>
          Rejected by you
        </Mark>
      )}
      {wasRewound(row) && (
        <Mark iconOnly tone="attention" icon={Rewind}>
          Taken off the branch by a rewind
        </Mark>
      )}
      {verdict && !review && (
        <span className={styles.unread} role="img" aria-label="Not reviewed" title="Not reviewed" />
      )}
    </>
  )
  const spent = (row.costUsd ?? row.tokens) !== null && formatUsage(row)
  const facts = verdict === 'verified' ? [ms !== null && formatRoughDuration(ms), spent] : [reason]
  return (
    <ListRow
      {...link}
      mark={<VerdictMark verdict={verdict} asks={row.asks} iconOnly />}
      title={taskName(row)}
      signs={signs}
    >
      <span className="truncate">
        <Sentence>
          {dotted(
            `#${iteration}`,
            verdictLabel(row),
            wasRewound(row) && 'Rewound',
            row.lane !== null && `lane ${row.lane}`,
            ...facts,
          )}
        </Sentence>
      </span>
    </ListRow>
  )
}

export function RunRow({ run, to, current }: Linked & { run: Run }): ReactElement {
  const repo = useRepo(run.repoId)
  return (
    <a href={hrefOf(to)} className={styles.run} aria-current={current || undefined}>
      <strong>Run of {formatTime(run.startedAt)}</strong>
      <span className="truncate">
        {dotted(run.ending ? endingLabel(run.ending) : 'In progress', repo?.parentId && repo.branch)}
      </span>
    </a>
  )
}
