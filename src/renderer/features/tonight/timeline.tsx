import { Moon } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { dotted, formatUsage, HOUR_MS, MINUTE_MS, SECOND_MS } from '@shared/format'
import { VERDICT_LABELS, verdictLabel, WAIT_LABELS } from '@shared/labels'
import type { IterationRow } from '@shared/model/iteration'
import type { Wait } from '@shared/model/run'
import { taskName } from '@shared/task-names'
import { useOverview } from '../../client'
import { Card, Mark, Sentence, useNow, VerdictMark } from '../../ui'
import { timeAxis } from './time-axis'
import { describeStretch, endOf, TimelineLane, type Pointed } from './timeline-lane'
import styles from './timeline.module.css'

const PREVIEW_WIDTH_PX = 320
/** A time that is centred on a later tick would stick out of the card. */
const LAST_CENTRED_PERCENT = 97

function Preview({ pointed: { row, box }, now }: { pointed: Pointed; now: number }): ReactElement {
  const left = Math.max(8, Math.min(box.left, window.innerWidth - PREVIEW_WIDTH_PX - 16))
  return (
    <div className={styles.preview} style={{ left, bottom: window.innerHeight - box.top + 6, width: PREVIEW_WIDTH_PX }}>
      <VerdictMark verdict={row.verdict} asks={row.asks} />
      <strong>{dotted(`#${row.iteration}`, taskName(row))}</strong>
      {row.reason && (
        <p className={styles.reason}>
          <Sentence>{row.reason}</Sentence>
        </p>
      )}
      {row.flags[0] && <p className={styles.flag}>{row.flags[0].message}</p>}
      <p className="dim">{dotted(describeStretch(row, now), row.verdict && row.tokens !== null && formatUsage(row))}</p>
    </div>
  )
}

function Legend({ iterations, waits }: TimelineProps): ReactElement {
  const order = [...Object.keys(VERDICT_LABELS), null]
  const samples = [...new Map(iterations.map((row) => [verdictLabel(row), row]))].sort(
    ([, a], [, b]) => order.indexOf(a.verdict) - order.indexOf(b.verdict),
  )
  return (
    <div className={styles.legend}>
      {samples.map(([label, { verdict, asks }]) => (
        <VerdictMark key={label} verdict={verdict} asks={asks} />
      ))}
      {iterations.some((row) => row.flags.length > 0) && <span className={styles.flagKey}>Flagged</span>}
      {waits.some(({ reason }) => reason !== 'sleep' && reason !== 'queue') && (
        <span className={styles.waitKey}>Waiting</span>
      )}
      {waits.some(({ reason }) => reason === 'queue') && <span className={styles.queueKey}>{WAIT_LABELS.queue}</span>}
      {waits.some(({ reason }) => reason === 'sleep') && (
        <Mark tone="neutral" icon={Moon}>
          {WAIT_LABELS.sleep}
        </Mark>
      )}
    </div>
  )
}

interface TimelineProps {
  iterations: IterationRow[]
  waits: Wait[]
}

/** One repository's iterations by lane. Those of a run with no lanes share the first row. */
function rowsOf(iterations: IterationRow[]): { number: number; rows: IterationRow[] }[] {
  const numbers = [...new Set([1, ...iterations.map(({ lane }) => lane ?? 1)])].sort((a, b) => a - b)
  const inOrder = iterations.toSorted((a, b) => a.iteration - b.iteration)
  return numbers.map((number) => ({ number, rows: inOrder.filter(({ lane }) => (lane ?? 1) === number) }))
}

/** A row for each lane of each repository that worked or waited tonight. Needs at least one iteration or wait. */
export function Timeline({ iterations, waits }: TimelineProps): ReactElement {
  const { repos } = useOverview()
  const stretches = [...iterations, ...waits.filter((wait) => wait.repoId)]
  const from = Math.min(...stretches.map((stretch) => Date.parse(stretch.startedAt)))
  const [mountedAt] = useState(Date.now)
  // Over a long night a second is far less than a pixel.
  const now = useNow(mountedAt - from < HOUR_MS ? SECOND_MS : MINUTE_MS / 4)
  const [pointed, setPointed] = useState<Pointed | null>(null)
  const axis = timeAxis(from, Math.max(...stretches.map((stretch) => endOf(stretch, now))))
  return (
    <Card title="Timeline" actions={<Legend iterations={iterations} waits={waits} />}>
      <div className={styles.lanes}>
        {repos
          .filter((repo) => stretches.some((stretch) => stretch.repoId === repo.id))
          .flatMap((repo) =>
            rowsOf(iterations.filter((row) => row.repoId === repo.id)).map(({ number, rows }, index, all) => (
              <TimelineLane
                key={`${repo.id} ${number}`}
                repo={repo}
                lane={all.length > 1 ? { number, isFirst: index === 0 } : undefined}
                iterations={rows}
                waits={waits.filter((wait) => (wait.repoId ? wait.repoId === repo.id : !repo.machine))}
                axis={axis}
                now={now}
                onPoint={setPointed}
              />
            )),
          )}
        <div className={styles.axis}>
          {axis.ticks.map((at) => (
            <span
              key={at}
              data-at-end={axis.percentAt(at) > LAST_CENTRED_PERCENT || undefined}
              style={{ left: `${axis.percentAt(at)}%` }}
            >
              {axis.label(at)}
            </span>
          ))}
        </div>
      </div>
      {pointed && <Preview pointed={pointed} now={now} />}
    </Card>
  )
}
