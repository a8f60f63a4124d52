import { type ReactElement, type ReactNode, useMemo } from 'react'
import * as Aria from 'react-aria-components'
import { useBoard } from './board-context'
import { changeBoard, useBoardState } from './board-store'
import { type Card, COLUMN_TITLES, type ColumnId, placeAfter } from './cards'
import styles from './columns.module.css'
import { moveTasks, openTask } from './plan-edits'
import { TaskCard } from './task-card'
import { commandsFor } from './task-commands'

const LAYOUT = { estimatedRowHeight: 61, gap: 6, padding: 4, dropIndicatorThickness: 2 }

/** Its name says where the card comes from, which is all that a column can see of a drag before the drop. */
const dragType = (column: ColumnId): string => `application/x-nightloop-task-${column}`
const ACCEPTED_FROM: Partial<Record<ColumnId, ColumnId[]>> = { next: ['next', 'done'], done: ['next', 'attention'] }

interface ColumnProps {
  column: ColumnId
  cards: Card[]
  emptyText: string
  footer?: ReactNode
}

const drawCard = (card: Card): ReactElement => <TaskCard card={card} />

/** Why a column's count can differ from the number of open tasks elsewhere. */
function describeAside(cards: Card[]): string {
  const optional = cards.filter(({ task }) => task.optional).length
  const held = cards.filter(
    ({ task, record, heldByParent }) => !task.done && !task.optional && (record?.held || heldByParent),
  ).length
  return [held > 0 && `${held} held`, optional > 0 && `${optional} optional`].filter(Boolean).join(', ')
}

export function Column({ column, cards, emptyText, footer }: ColumnProps): ReactElement {
  const board = useBoard()
  const { repoId } = board
  const selected = useBoardState(repoId, (state) => state.selected)
  const ids = useMemo(() => new Set(cards.map((card) => card.id)), [cards])
  const selectedHere = useMemo(() => new Set([...selected].filter((id) => ids.has(id))), [selected, ids])
  const types = (ACCEPTED_FROM[column] ?? []).map(dragType)

  const select = (keys: Aria.Selection): void => {
    const elsewhere = [...selected].filter((id) => !ids.has(id))
    changeBoard(repoId, { selected: new Set([...elsewhere, ...(keys === 'all' ? ids : (keys as Set<string>))]) })
  }
  const reorder = ({ keys, target }: Aria.DroppableCollectionReorderEvent): void => {
    const moving = [...keys] as string[]
    const key = target.key as string
    moveTasks(repoId, moving, target.dropPosition === 'before' ? key : placeAfter(board.cards, key, moving))
  }
  const tickOrReopen = async (items: Aria.DropItem[]): Promise<void> => {
    const texts = items
      .filter(Aria.isTextDropItem)
      .map((item) => item.getText(types.find((type) => item.types.has(type)) ?? ''))
    const dropped = new Set(await Promise.all(texts))
    const chosen = board.cards.filter((card) => dropped.has(card.id))
    if (chosen.length > 0)
      commandsFor(board, chosen)
        .find((command) => command.key === 'x')
        ?.run()
  }
  const { dragAndDropHooks } = Aria.useDragAndDrop({
    getItems: (keys) => [...keys].map((key) => ({ [dragType(column)]: String(key) })),
    acceptedDragTypes: types,
    getAllowedDropOperations: () => ['move'],
    onReorder: column === 'next' ? reorder : undefined,
    onRootDrop: ({ items }) => void tickOrReopen(items),
    renderDropIndicator: (target) => <Aria.DropIndicator target={target} className={styles.dropLine} />,
  })

  const aside = describeAside(cards)
  return (
    <section className={styles.column} data-column={column} data-vacant={cards.length === 0 || undefined}>
      <h2>
        {COLUMN_TITLES[column]} <span className="dim numeric">{cards.length}</span>
        {aside && <small className="dim"> ({aside})</small>}
      </h2>
      <Aria.Virtualizer layout={Aria.ListLayout} layoutOptions={LAYOUT}>
        <Aria.GridList
          aria-label={COLUMN_TITLES[column]}
          className={styles.list}
          items={cards}
          selectionMode="multiple"
          selectedKeys={selectedHere}
          onSelectionChange={select}
          onAction={(id) => openTask(repoId, id as string)}
          disallowTypeAhead
          dragAndDropHooks={dragAndDropHooks}
          renderEmptyState={() => <p className={styles.empty}>{emptyText}</p>}
        >
          {drawCard}
        </Aria.GridList>
      </Aria.Virtualizer>
      {footer}
    </section>
  )
}
