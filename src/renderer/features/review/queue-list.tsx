import { Flag, Sunrise } from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import { dotted, plural } from '@shared/format'
import type { ReviewItem } from '@shared/model/review'
import { taskName } from '@shared/task-names'
import { Mark, Sentence, verdictLook, VerdictMark } from '../../ui'
import { KeyHints } from '../iteration/key-hints'
import { ListRow } from '../iteration/list-row'
import list from '../iteration/list.module.css'
import { keyOf } from '../iteration/names'
import { VirtualList } from '../iteration/virtual-list'
import styles from './review.module.css'
import type { Queue } from './use-queue'

const HINTS = { move: ['J', 'K'], accept: ['A'], reject: ['X'], undo: ['U'] }
const RISK_LABELS = { high: 'High risk', medium: 'Worth a look', low: 'Low risk' }

interface Line {
  key: string
  /** Absent on the line of the report. */
  item?: ReviewItem
  /** How many items the group that starts here has. */
  group?: number
}

function linesOf(items: ReviewItem[]): Line[] {
  const lines = items.map((item, index) => ({
    key: keyOf(item),
    item,
    group: item.risk === items[index - 1]?.risk ? undefined : items.filter(({ risk }) => risk === item.risk).length,
  }))
  return [{ key: 'report' }, ...lines]
}

function ItemRow({ item, ...link }: { item: ReviewItem; to: string; current: boolean }): ReactElement {
  const { repoName, iteration, verdict, flags, risk, why } = item
  const flagged = flags.length > 0 && (
    <Mark iconOnly tone="attention" icon={Flag}>
      {plural(flags.length, 'flag')}
    </Mark>
  )
  return (
    <ListRow
      {...link}
      mark={<VerdictMark verdict={verdict} asks={item.asks} iconOnly />}
      title={taskName(item)}
      signs={flagged}
    >
      <span className={styles.origin}>
        <span className="truncate">{repoName}</span>
        {` ${dotted(`#${iteration}`, verdictLook(verdict, item.asks).label)}`}
      </span>
      {(risk !== 'low' || verdict !== 'verified') && (
        <span className={styles.why} title={why.join('\n')}>
          <Sentence>{why.join(' ')}</Sentence>
        </span>
      )}
    </ListRow>
  )
}

export function QueueList({ queue: { items, open, index, routeOf } }: { queue: Queue }): ReactElement {
  const lines = useMemo(() => linesOf(items), [items])
  const current = open && index < 0 ? -1 : index + 1
  return (
    <div className={list.side}>
      <VirtualList label="To review" items={lines} current={current}>
        {(line) => {
          const { item, group } = line
          const link = { to: routeOf(item), current: line === lines[current] }
          if (!item) {
            return (
              <ListRow {...link} mark={<Sunrise size={15} aria-hidden />} title="Morning report">
                How the night went
              </ListRow>
            )
          }
          return (
            <>
              {group && (
                <p className={list.group}>
                  {RISK_LABELS[item.risk]} <span className="numeric">{group}</span>
                </p>
              )}
              <ItemRow item={item} {...link} />
            </>
          )
        }}
      </VirtualList>
      <KeyHints hints={HINTS} />
    </div>
  )
}
