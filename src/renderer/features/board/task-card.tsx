import { CornerDownRight, GripVertical } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { shownId } from '@shared/task-names'
import { Badge, Checkbox } from '../../ui'
import type { Card } from './cards'
import styles from './task-card.module.css'
import { TaskMenu } from './task-menu'
import { TaskStatus } from './task-status'

/** Deeper cards would be too narrow to read. */
const MAX_DEPTH = 3

/** Titles are full of `code` and **bold**. A Markdown parser for each card would slow scrolling. */
function withEmphasis(title: string): ReactNode[] {
  return title
    .split(/(`[^`]+`|(?<![^\s(])\*\*[\p{L}\p{N}`](?:[^*]*[^\s*/])?\*\*(?![\p{L}\p{N}/]))/u)
    .map((part, index) => {
      if (index % 2 === 0) return part
      return part.startsWith('`') ? (
        <code key={index}>{part.slice(1, -1)}</code>
      ) : (
        <strong key={index}>{withEmphasis(part.slice(2, -2))}</strong>
      )
    })
}

export function TaskCard({ card }: { card: Card }): ReactElement {
  const { id, task, column, record, isNext, partOf, depth, heldByParent } = card
  return (
    <Aria.GridListItem
      id={id}
      textValue={task.title || id}
      className={styles.card}
      data-task={id}
      data-column={column}
      data-resting={(column === 'next' && (record?.held || heldByParent || task.optional)) || undefined}
      data-depth={Math.min(depth, MAX_DEPTH) || undefined}
    >
      {partOf !== null && depth === 0 && (
        <div className={styles.parent}>
          <CornerDownRight size={12} aria-hidden />
          <span className="truncate">Part of {partOf.replace(/\*\*|`/g, '')}</span>
        </div>
      )}
      <div className={styles.title} dir="auto">
        {withEmphasis(task.title)}
      </div>
      <div className={styles.facts}>
        {task.url ? (
          <Aria.Link className={`link ${styles.id}`} href={task.url} target="_blank" rel="noreferrer">
            {id}
          </Aria.Link>
        ) : (
          shownId(id) && <span className={styles.id}>{id}</span>
        )}
        {isNext && <Badge tone="running">Next</Badge>}
        {task.optional && <Badge>Optional</Badge>}
        <TaskStatus card={card} />
      </div>
      <div className={styles.tools}>
        <Aria.Button slot="drag" className={styles.grip}>
          <GripVertical size={14} aria-hidden />
        </Aria.Button>
        <TaskMenu card={card} className={styles.menu} />
        <Checkbox slot="selection" />
      </div>
    </Aria.GridListItem>
  )
}
