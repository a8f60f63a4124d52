import { Workflow } from 'lucide-react'
import { type ReactElement, useMemo, useState } from 'react'
import { plural } from '@shared/format'
import { hrefOf } from '../../router'
import { EmptyState } from '../../ui'
import { useBoard } from './board-context'
import type { Card } from './cards'
import styles from './dependency-graph.module.css'
import { edgePath, layOut, NODE } from './graph-layout'
import { taskRoute } from './plan-edits'
import { TaskStatus } from './task-status'

/** A larger graph cannot be read, so the user is asked to filter. */
const MAX_NODES = 300

const inCycle = (card: Card): boolean => card.warnings.some((warning) => warning.kind === 'cycle')

/** The shown cards that have a link, and the cards at the other end of those links. */
function linkedCards(cards: Card[], shown: Card[]): Card[] {
  const shownIds = new Set(shown.map((card) => card.id))
  const linked = new Set<string>()
  for (const { id, task } of cards) {
    for (const dependency of task.dependsOn) {
      if (shownIds.has(id) || shownIds.has(dependency)) linked.add(id).add(dependency)
    }
  }
  return cards.filter((card) => linked.has(card.id))
}

export function DependencyGraph({ shown }: { shown: Card[] }): ReactElement {
  const { repoId, cards } = useBoard()
  const [pointedAt, pointAt] = useState<string | null>(null)
  const linked = useMemo(() => linkedCards(cards, shown), [cards, shown])
  const placed = useMemo(() => layOut(linked.slice(0, MAX_NODES)), [linked])
  if (linked.length === 0) {
    return (
      <EmptyState icon={Workflow} title="No task here depends on another">
        Open a task and add what it depends on. The loop then waits for those first.
      </EmptyState>
    )
  }
  const nodes = [...placed.values()]
  const size = {
    width: Math.max(...nodes.map((node) => node.x)) + NODE.width,
    height: Math.max(...nodes.map((node) => node.y)) + NODE.height,
  }
  const edges = nodes.flatMap((to) =>
    to.item.task.dependsOn.flatMap((id) => placed.get(id) ?? []).map((from) => ({ from, to })),
  )
  return (
    <>
      <section className={styles.frame} aria-label="Dependency graph">
        <div className={styles.canvas} style={size}>
          <svg {...size} aria-hidden>
            {edges.map(({ from, to }) => (
              <path
                key={`${from.item.id} ${to.item.id}`}
                d={edgePath(from, to)}
                data-met={from.item.task.done || undefined}
                data-cycle={(inCycle(from.item) && inCycle(to.item)) || undefined}
                data-lit={from.item.id === pointedAt || to.item.id === pointedAt || undefined}
              />
            ))}
          </svg>
          {nodes.map(({ item: card, x, y }) => (
            <a
              key={card.id}
              href={hrefOf(taskRoute(repoId, card.id))}
              className={styles.node}
              style={{ left: x, top: y, ...NODE }}
              title={card.task.title}
              data-column={card.column}
              onPointerEnter={() => pointAt(card.id)}
              onPointerLeave={() => pointAt(null)}
              onFocus={() => pointAt(card.id)}
              onBlur={() => pointAt(null)}
            >
              <span className="truncate">
                <code className="dim">{card.id}</code> {card.task.title}
              </span>
              <span className={styles.status}>
                <TaskStatus card={card} />
              </span>
            </a>
          ))}
        </div>
      </section>
      <p className={styles.caption}>
        Work flows from left to right.{' '}
        {linked.length > MAX_NODES
          ? `These are the first ${MAX_NODES} of ${linked.length} linked tasks: filter to see others.`
          : linked.length < cards.length &&
            shown === cards &&
            `Not shown: ${plural(cards.length - linked.length, 'task')} with no links.`}
      </p>
    </>
  )
}
