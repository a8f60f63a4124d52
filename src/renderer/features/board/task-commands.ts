import {
  ArrowUpToLine,
  Check,
  Copy,
  type LucideIcon,
  Pause,
  Play,
  RotateCcw,
  RotateCw,
  Scissors,
  Trash2,
} from 'lucide-react'
import { plural } from '@shared/format'
import type { PlanEdit } from '@shared/model/plan'
import { shownId } from '@shared/task-names'
import { toastError } from '../../ui'
import type { BoardView } from './board-context'
import { boardState, changeBoard } from './board-store'
import type { Card } from './cards'
import { moveTasks, saveEdit, setForTasks } from './plan-edits'

export interface TaskCommand {
  label: string
  icon: LucideIcon
  /** The key that runs it on the focused or selected cards. */
  key: string
  danger?: boolean
  run: () => void
}

const NAME_CHARS = 40
/** The keys of the commands that leave a task's text and place alone. */
const FOR_ISSUES = ['a', 'h', 'x']

export function nameOf({ id, task }: Card): string {
  return shownId(id) ?? `“${task.title.length > NAME_CHARS ? `${task.title.slice(0, NAME_CHARS)}…` : task.title}”`
}

/** What can be done to these cards. Menus, the selection bar and the keyboard all offer this one list. */
export function commandsFor({ repoId, plan, cards: all }: BoardView, cards: Card[]): TaskCommand[] {
  const ids = cards.map((card) => card.id)
  const only = cards.length === 1 ? cards[0] : undefined
  const name = only ? nameOf(only) : plural(cards.length, 'task')
  const save = (edit: PlanEdit, summary: string) => (): void => {
    changeBoard(repoId, { selected: new Set([...boardState(repoId).selected].filter((id) => !ids.includes(id))) })
    saveEdit(repoId, edit, summary).catch(toastError)
  }
  const moveToTop = (): void =>
    moveTasks(repoId, ids, all.find((card) => card.column === 'next' && !cards.includes(card))?.id ?? null)
  const allDone = cards.every((card) => card.task.done)
  const held = cards.every((card) => card.record?.held)

  const tryAgain = (): void => setForTasks({ repoId, ids, held: false })
  const whileOpen: TaskCommand[] = [
    ...(cards.every((card) => card.record?.parked)
      ? [{ label: 'Try again', icon: RotateCw, key: 'a', run: tryAgain }]
      : []),
    { label: 'Move to top', icon: ArrowUpToLine, key: 'u', run: moveToTop },
    {
      label: held ? 'Release' : 'Hold',
      icon: held ? Play : Pause,
      key: 'h',
      run: () => setForTasks({ repoId, ids, held: !held }),
    },
    {
      label: 'Mark done',
      icon: Check,
      key: 'x',
      run: save({ type: 'set-done', ids, done: true }, `Marked ${name} done`),
    },
  ]
  const reopen = save({ type: 'set-done', ids, done: false }, `Reopened ${name}`)
  const forOne = ({ id }: Card): TaskCommand[] => [
    { label: 'Duplicate', icon: Copy, key: 'd', run: save({ type: 'duplicate', id }, `Duplicated ${name}`) },
    { label: 'Split…', icon: Scissors, key: 'p', run: () => changeBoard(repoId, { dialog: { kind: 'split', id } }) },
  ]
  const commands: TaskCommand[] = [
    ...(allDone ? [{ label: 'Reopen', icon: RotateCcw, key: 'x', run: reopen }] : whileOpen),
    ...(only ? forOne(only) : []),
    {
      label: 'Delete',
      icon: Trash2,
      key: 'Delete',
      danger: true,
      run: save({ type: 'delete', ids }, `Deleted ${name}`),
    },
  ]
  return plan.format === 'issues' ? commands.filter(({ key }) => FOR_ISSUES.includes(key)) : commands
}
