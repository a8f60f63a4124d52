import type { InboxItem } from '@shared/model/inbox'
import type { PlanWarning, Task } from '@shared/model/plan'
import type { Board, TaskRecord } from '@shared/model/status'
import { inWorkOrder, withDescendants } from '@shared/task-order'
import { shownId } from '@shared/task-names'

export const COLUMN_TITLES = { next: 'Up next', running: 'Running', attention: 'Needs you', done: 'Done' }
export type ColumnId = keyof typeof COLUMN_TITLES

/** A task with all that the board shows of it. */
export interface Card {
  id: string
  column: ColumnId
  task: Omit<Task, 'line'>
  record: TaskRecord | undefined
  warnings: PlanWarning[]
  /** What the loop asks about it, or why it was parked. */
  question: string | null
  /** Its dependencies that are still open. */
  waitsFor: string[]
  /** One of those is being worked on. */
  waitsForRunning: boolean
  isNext: boolean
  /** The title of the task that it is nested in. */
  partOf: string | null
  /** How many of the tasks that it is nested in stand right above it in Up next. */
  depth: number
  /** A task that it is nested in is held. */
  heldByParent: boolean
}

/** In work order. A task that the agent has ticked stays in Running until its iteration is judged. */
export function cardsOf(board: Board, running: string[], inbox: InboxItem[]): Card[] {
  const tasks = board.plan?.tasks ?? []
  const open = new Set(tasks.filter((task) => !task.done).map((task) => task.id))
  const questions = new Map(inbox.filter((item) => item.kind !== 'warning').map((item) => [item.taskId, item.text]))
  const warnings = new Map<string, PlanWarning[]>()
  for (const warning of board.warnings) warnings.set(warning.taskId, [...(warnings.get(warning.taskId) ?? []), warning])

  const recordOf = (id: string): TaskRecord | undefined =>
    Object.hasOwn(board.records, id) ? board.records[id] : undefined
  const held = withDescendants(
    tasks,
    [...open].filter((id) => recordOf(id)?.held),
  )

  const cards = inWorkOrder(tasks).map((task): Card => {
    const { id } = task
    const record = recordOf(id)
    const question = task.done ? null : (questions.get(id) ?? record?.parked ?? null)
    return {
      id,
      column: running.includes(id) ? 'running' : task.done ? 'done' : question !== null ? 'attention' : 'next',
      task,
      record,
      warnings: warnings.get(id) ?? [],
      question,
      waitsFor: task.dependsOn.filter((dependency) => open.has(dependency) || running.includes(dependency)),
      waitsForRunning: task.dependsOn.some((dependency) => running.includes(dependency)),
      isNext: id === board.next && !running.includes(id) && question === null,
      partOf: null,
      depth: 0,
      heldByParent: held.has(task.parent ?? ''),
    }
  })
  const byId = new Map(cards.map((card) => [card.id, card]))
  const above = new Map<string | null, Card>()
  for (const card of cards) card.partOf = byId.get(card.task.parent ?? '')?.task.title ?? null
  // A card is indented only directly below its family. Where priorities have put it elsewhere, it names its parent.
  for (const card of cards.filter(({ column }) => column === 'next')) {
    const parent = above.get(card.task.parent)
    card.depth = parent ? parent.depth + 1 : 0
    for (const [id, other] of above) if (other.depth >= card.depth) above.delete(id)
    above.set(card.id, card)
  }
  return cards
}

/** Done lists the latest work first. */
export function cardsIn(cards: Card[], column: ColumnId): Card[] {
  const own = cards.filter((card) => card.column === column)
  const finishedIn = (card: Card): number => card.record?.last?.iteration ?? 0
  return column === 'done' ? own.reverse().sort((a, b) => finishedIn(b) - finishedIn(a)) : own
}

export interface Filter {
  text: string
  onlyWarnings: boolean
}

export function filterCards(cards: Card[], { text, onlyWarnings }: Filter): Card[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean)
  if (words.length === 0 && !onlyWarnings) return cards
  return cards.filter(({ task, warnings }) => {
    const searched = [shownId(task.id), task.title, task.section, task.description, ...task.criteria, ...task.steps]
    const haystack = searched.join('\n').toLowerCase()
    return (!onlyWarnings || warnings.length > 0) && words.every((word) => haystack.includes(word))
  })
}

/** The `before` of a move that lands after this card. Past the last required task is the end of the required work. */
export function placeAfter(cards: Card[], id: string, moving: string[]): string | null {
  const index = cards.findIndex((card) => card.id === id)
  const next = cards.slice(index + 1).find((card) => !card.task.done && !moving.includes(card.id))
  return !next || (next.task.optional && !cards[index]?.task.optional) ? null : next.id
}
