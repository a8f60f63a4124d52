import type { ReactElement } from 'react'
import { dotted, formatTime, UNKNOWN } from '@shared/format'
import type { Trends } from '@shared/model/review'
import { routes } from '@shared/routes'
import { navigate } from '../../router'
import { Card, verdictLook } from '../../ui'
import { keyOf } from '../iteration/names'
import styles from './trends.module.css'

type Point = Trends['iterations'][number]

const MAX_BARS = 120

interface IterationChartProps {
  title: string
  points: Point[]
  nameOf: (repoId: string) => string
  valueOf: (point: Point) => number | null
  format: (value: number) => string
}

/** A bar for each of the latest iterations, in the colour of its verdict. An unknown value leaves a gap. */
export function IterationChart({ title, points: all, nameOf, valueOf, format }: IterationChartProps): ReactElement {
  const points = all.slice(-MAX_BARS)
  const known = points.flatMap((point) => valueOf(point) ?? []).sort((a, b) => a - b)
  const [median, highest] = [known[Math.floor(known.length / 2)], known.at(-1)]
  if (median === undefined || highest === undefined) {
    return (
      <Card title={title}>
        <p className="dim">These agents did not report it.</p>
      </Card>
    )
  }
  const summary = `median ${format(median)}, highest ${format(highest)}`
  return (
    <Card title={title} actions={<span className="dim">{summary}</span>}>
      <div className={styles.chart} role="img" aria-label={`${title}: ${summary}`}>
        {points.map((point) => {
          const value = valueOf(point)
          const { tone, label } = verdictLook(point.verdict)
          return (
            <span
              key={keyOf(point)}
              data-tone={tone}
              title={dotted(
                `${nameOf(point.repoId)} #${point.iteration}`,
                label,
                value === null ? UNKNOWN : format(value),
              )}
              onClick={() => navigate(routes.iteration(point.repoId, point.iteration))}
            >
              {value !== null && <span style={{ height: `${(100 * value) / (highest || 1)}%` }} />}
            </span>
          )
        })}
      </div>
      <p className={styles.axis}>
        <span>{formatTime(points[0]?.startedAt ?? null)}</span>
        <span>{formatTime(points.at(-1)?.startedAt ?? null)}</span>
      </p>
    </Card>
  )
}
