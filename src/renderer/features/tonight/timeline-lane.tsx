import { Check, Moon, X, type LucideIcon } from 'lucide-react'
import type { CSSProperties, KeyboardEvent, ReactElement, SyntheticEvent } from 'react'
import { dotted, formatClock, formatDuration } from '@shared/format'
import { WAIT_LABELS } from '@shared/labels'
import type { IterationRow } from '@shared/model/iteration'
import type { Wait } from '@shared/model/run'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { shownId } from '@shared/task-names'
import { hrefOf } from '../../router'
import { verdictLook } from '../../ui'
import type { TimeAxis } from './time-axis'
import styles from './timeline.module.css'

export interface Pointed {
  row: IterationRow
  box: DOMRect
}

interface LaneProps {
  repo: RepoStatus
  /** Set where the repository has several rows. */
  lane?: { number: number; isFirst: boolean }
  iterations: IterationRow[]
  waits: Wait[]
  axis: TimeAxis
  now: number
  onPoint: (pointed: Pointed | null) => void
}

/** A ring around each of a hundred small marks would be noise. */
const PLAIN_ICONS: Record<string, LucideIcon> = { verified: Check, rejected: X }

type Stretch = Pick<Wait, 'startedAt' | 'endedAt'>

export function endOf({ endedAt }: Stretch, now: number): number {
  return endedAt ? Date.parse(endedAt) : now
}

export function describeStretch(stretch: Stretch, now: number): string {
  return dotted(formatClock(stretch.startedAt), formatDuration(endOf(stretch, now) - Date.parse(stretch.startedAt)))
}

/** A lane is one stop for Tab, and the arrow keys move along it. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const blocks = [...event.currentTarget.querySelectorAll('a')]
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key]
  if (step) blocks[blocks.findIndex((block) => block === event.target) + step]?.focus()
}

export function TimelineLane({ repo, lane, iterations, waits, axis, now, onPoint }: LaneProps): ReactElement {
  const place = (stretch: Stretch): CSSProperties => {
    const left = axis.percentAt(Date.parse(stretch.startedAt))
    return { left: `${left}%`, width: `calc(${axis.percentAt(endOf(stretch, now)) - left}% - 2px)` }
  }
  return (
    <>
      <div className={styles.label}>
        {(lane?.isFirst ?? true) && (
          <a
            className={`${styles.name} truncate`}
            href={hrefOf(routes.repo(repo.id, 'history'))}
            title={repo.name}
            tabIndex={-1}
          >
            {repo.name}
          </a>
        )}
        {lane && <small title={`Lane ${lane.number}`}>{lane.number}</small>}
      </div>
      <div
        role="group"
        aria-label={lane ? `${repo.name}, lane ${lane.number}` : repo.name}
        className={styles.lane}
        onKeyDown={moveFocus}
      >
        {axis.ticks.map((at) => (
          <span key={at} className={styles.rule} style={{ left: `${axis.percentAt(at)}%` }} />
        ))}
        {iterations.map((row, index) => {
          const { tone, icon, label } = verdictLook(row.verdict, row.asks)
          const Icon = PLAIN_ICONS[row.verdict ?? ''] ?? icon
          const point = (event: SyntheticEvent): void =>
            onPoint({ row, box: event.currentTarget.getBoundingClientRect() })
          return (
            <a
              key={row.iteration}
              href={hrefOf(routes.iteration(repo.id, row.iteration))}
              aria-label={`Iteration ${row.iteration}, ${label}: ${dotted(shownId(row.taskId), row.title)}`}
              tabIndex={index === iterations.length - 1 ? 0 : -1}
              data-tone={tone}
              data-flagged={row.flags.length > 0 || undefined}
              className={styles.block}
              style={place(row)}
              onMouseEnter={point}
              onFocus={point}
              onMouseLeave={() => onPoint(null)}
              onBlur={() => onPoint(null)}
            >
              <Icon size={12} strokeWidth={2.5} aria-hidden />
              <span>{row.title}</span>
            </a>
          )
        })}
        {waits.map((wait) => {
          const words = dotted(WAIT_LABELS[wait.reason], describeStretch(wait, now))
          return (
            <span
              key={wait.reason + wait.startedAt}
              role="img"
              aria-label={words}
              title={words}
              data-reason={wait.reason}
              className={styles.wait}
              style={place(wait)}
            >
              {wait.reason === 'sleep' && <Moon size={11} aria-hidden />}
              <span>{WAIT_LABELS[wait.reason]}</span>
            </span>
          )
        })}
      </div>
    </>
  )
}
