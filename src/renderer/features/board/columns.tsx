import { Plus } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useMemo, useState } from 'react'
import { withDescendants } from '@shared/task-order'
import { TextField, toastError, useDraft, usePhone, SegmentedControl } from '../../ui'
import { useBoard } from './board-context'
import { boardState, changeBoard } from './board-store'
import { type Card, cardsIn, COLUMN_TITLES, type ColumnId, placeAfter } from './cards'
import { Column } from './column'
import styles from './columns.module.css'
import { moveTasks, saveEdit } from './plan-edits'
import { commandsFor } from './task-commands'

const COLUMNS = Object.keys(COLUMN_TITLES) as ColumnId[]
const EMPTY_TEXTS: Record<ColumnId, string> = {
  next: 'No open tasks. Add one below, or paste a list.',
  running: 'No task is being worked on.',
  attention: 'Nothing is waiting for you.',
  done: 'Finished tasks show here, with their verdict.',
}

function QuickAdd(): ReactElement {
  const { repoId } = useBoard()
  const [title, setTitle, discard] = useDraft(`quick-add ${repoId}`, '')
  const add = (): void => {
    if (title.trim() === '') return
    discard()
    saveEdit(repoId, { type: 'add', tasks: [{ title }], before: null }, 'Added a task').catch((error: unknown) => {
      setTitle(title)
      toastError(error)
    })
  }
  return (
    <form
      className={styles.quickAdd}
      onSubmit={(event) => {
        event.preventDefault()
        add()
      }}
      onPaste={(event) => {
        const pasted = event.clipboardData.getData('text')
        if (!pasted.trim().includes('\n')) return
        event.preventDefault()
        changeBoard(repoId, { dialog: { kind: 'list', pasted } })
      }}
    >
      <TextField aria-label="Add a task" placeholder="Add a task" icon={Plus} value={title} onChange={setTitle} />
    </form>
  )
}

/** `shown` are the cards that pass the filter. */
export function Columns({ shown }: { shown: Card[] }): ReactElement {
  const board = useBoard()
  const { repoId, cards } = board
  const columns = useMemo(() => COLUMNS.map((column) => ({ column, own: cardsIn(shown, column) })), [shown])

  const areIssues = board.plan.format === 'issues'
  const emptyTexts = areIssues ? { ...EMPTY_TEXTS, next: 'No open issue with this label is waiting.' } : EMPTY_TEXTS
  const isPhone = usePhone()
  const [onPhone, showOnPhone] = useState<ColumnId>('next')

  const nudge = (chosen: Card[], step: 1 | -1): void => {
    const ids = chosen.filter((card) => card.column === 'next').map((card) => card.id)
    const carried = withDescendants(
      cards.map((card) => card.task),
      ids,
    )
    const upNext = cardsIn(shown, 'next').filter(({ id }) => ids.includes(id) || !carried.has(id))
    const neighbour = upNext[upNext.findIndex((card) => card.id === ids.at(step === 1 ? -1 : 0)) + step]
    if (ids.length > 0 && neighbour)
      moveTasks(repoId, ids, step === 1 ? placeAfter(cards, neighbour.id, ids) : neighbour.id)
  }

  /** A key acts on the selection when the focused card is part of it, and otherwise on that card. */
  const onCardKey = (event: KeyboardEvent): void => {
    const focused = (event.target as HTMLElement).closest<HTMLElement>('[data-task]')?.dataset.task
    if (focused === undefined || event.ctrlKey || event.metaKey) return
    const { selected } = boardState(repoId)
    const chosen = shown.filter(({ id }) => (selected.has(focused) ? selected.has(id) : id === focused))
    const key = event.key === 'Backspace' ? 'Delete' : event.key
    const step = key === 'ArrowUp' ? -1 : key === 'ArrowDown' ? 1 : null
    const command =
      event.altKey || event.repeat ? undefined : commandsFor(board, chosen).find((each) => each.key === key)
    if (event.altKey && step) nudge(chosen, step)
    else if (command) command.run()
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  return (
    <div className={styles.columns} onKeyDownCapture={onCardKey}>
      {isPhone && (
        <SegmentedControl
          aria-label="Column"
          options={columns.map(({ column, own }) => ({
            value: column,
            label: `${COLUMN_TITLES[column]} ${own.length}`,
          }))}
          value={onPhone}
          onChange={showOnPhone}
        />
      )}
      {columns
        .filter(({ column }) => !isPhone || column === onPhone)
        .map(({ column, own }) => (
          <Column
            key={column}
            column={column}
            cards={own}
            emptyText={shown === cards ? emptyTexts[column] : 'Nothing here matches the filter.'}
            footer={column === 'next' && !areIssues && <QuickAdd />}
          />
        ))}
    </div>
  )
}
