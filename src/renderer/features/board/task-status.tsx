import { CircleHelp, Hourglass, Link2, Pause, TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { dotted, formatDuration, formatUsd, plural } from '@shared/format'
import { laneOfTask } from '@shared/lanes'
import type { PlanWarning } from '@shared/model/plan'
import { shownId } from '@shared/task-names'
import { useRepo } from '../../client'
import { Mark, Sentence, useNow, verdictLook, VerdictMark } from '../../ui'
import { LaneMark } from '../lanes/lane-mark'
import { useBoard } from './board-context'
import type { Card } from './cards'
import styles from './task-status.module.css'

const WARNING_LABELS: Record<PlanWarning['kind'], string> = {
  cycle: 'Dependency cycle',
  'missing-dependency': 'Missing dependency',
  'nothing-checkable': 'Nothing checkable',
  'too-big': 'May be too big',
  'duplicate-id': 'Repeated id',
  'conflict-markers': 'Merge conflict',
}

/** Figures beside the state. One that does not fit is left out whole. */
function Aside({ children }: { children: string }): ReactElement {
  return (
    <span className={styles.aside} title={children}>
      {children.split(/(?= · )/).map((figure, index) => (
        <span key={index}>{figure}</span>
      ))}
    </span>
  )
}

function RunningStatus({ taskId }: { taskId: string }): ReactElement {
  const repo = useRepo(useBoard().repoId)
  const now = useNow()
  const lane = laneOfTask(repo?.run, taskId)
  const current = (lane ?? repo?.run)?.current
  const elapsed = current && formatDuration(Math.max(0, now - Date.parse(current.startedAt)))
  return (
    <>
      {lane ? <LaneMark lane={lane} /> : <Mark {...verdictLook(null)}>{repo?.activity}</Mark>}
      <Aside>
        {dotted(lane && `lane ${lane.lane}`, current && current.attempt > 1 && `attempt ${current.attempt}`, elapsed)}
      </Aside>
    </>
  )
}

/** A tick alone is never green: only the record says that a task was verified. */
function DoneStatus({ card: { record } }: { card: Card }): ReactElement {
  const { last, usage } = record ?? {}
  return (
    <>
      <VerdictMark verdict={record?.verified ? 'verified' : 'unverified'} />
      <Aside>
        {dotted(
          last && last.attempt > 1 && `attempt ${last.attempt}`,
          last && `+${last.linesAdded} −${last.linesRemoved}`,
          last && typeof usage?.costUsd === 'number' && formatUsd(usage.costUsd),
        )}
      </Aside>
    </>
  )
}

function openMark({ record, warnings: [warning], waitsFor, waitsForRunning, heldByParent }: Card): ReactElement | null {
  if (record?.held || heldByParent)
    return (
      <Mark tone="neutral" icon={Pause}>
        {record?.held ? 'Held' : 'Held with its parent'}
      </Mark>
    )
  if (warning)
    return (
      <Mark tone="attention" icon={TriangleAlert}>
        {WARNING_LABELS[warning.kind]}
      </Mark>
    )
  if (waitsFor.length > 0) {
    const named = waitsFor.length <= 2 && waitsFor.every(shownId)
    return (
      <Mark
        tone="neutral"
        icon={waitsForRunning ? Hourglass : Link2}
      >{`${waitsForRunning ? 'Waiting for' : 'After'} ${named ? waitsFor.join(', ') : plural(waitsFor.length, 'task')}`}</Mark>
    )
  }
  return record?.last && record.attempts > 0 ? <VerdictMark verdict={record.last.verdict} /> : null
}

/** Where a task stands, on one line. */
export function TaskStatus({ card }: { card: Card }): ReactElement | null {
  const { column, task, record, question } = card
  if (column === 'running') return <RunningStatus taskId={task.id} />
  if (column === 'done') return <DoneStatus card={card} />
  if (column === 'attention')
    return (
      <Mark tone="attention" icon={CircleHelp}>
        <span title={question ?? undefined}>
          <Sentence>{question ?? ''}</Sentence>
        </span>
      </Mark>
    )
  const mark = openMark(card)
  const facts = dotted(
    record && record.attempts > 0 && plural(record.attempts, 'attempt'),
    task.criteria.length > 0 && plural(task.criteria.length, 'criterion', 'criteria'),
    task.steps.length > 0 && plural(task.steps.length, 'step'),
    record?.model,
    !task.optional && task.section,
  )
  if (!mark && !facts) return null
  return (
    <>
      {mark}
      <Aside>{facts}</Aside>
    </>
  )
}
