import { type ReactElement, useEffect } from 'react'
import { plural } from '@shared/format'
import type { PlanEdit } from '@shared/model/plan'
import { useAction } from '../../client'
import { Button, Dialog, TextArea, useDraft, Callout } from '../../ui'
import { useBoard } from './board-context'
import type { Card } from './cards'
import { saveEdit } from './plan-edits'
import { nameOf } from './task-commands'
import { type ListedTask, onOneLine, parseTaskList } from './task-list-text'

interface ListDialogProps {
  title: string
  description: string
  draftKey: string
  start: string
  /** Goes below whatever is left from the last time. */
  pasted?: string
  /** The texts that `start` was written from. */
  own?: string[]
  fewest: number
  verb: string
  editFor: (tasks: ListedTask[]) => [edit: PlanEdit, summary: string]
  onClose: () => void
}

function ListDialog({
  title,
  description,
  draftKey,
  start,
  pasted,
  own,
  fewest,
  verb,
  editFor,
  onClose,
}: ListDialogProps): ReactElement {
  const { repoId, plan } = useBoard()
  const key = `${draftKey} ${repoId} ${plan.file}`
  const [typed, setTyped, discardTyped] = useDraft(key, start)
  const [typedOver, setTypedOver, discardTypedOver] = useDraft(`start of ${key}`, '')
  // Text that began from an earlier state of the task would undo what was saved since.
  const isOutdated = typed !== start && typedOver !== start
  const text = isOutdated ? start : typed
  const setText = (next: string): void => {
    setTypedOver(start)
    setTyped(next)
  }
  const discard = (): void => {
    discardTyped()
    discardTypedOver()
  }
  useEffect(() => {
    if (pasted && !text.includes(pasted)) setText(text.trim() ? `${text.trimEnd()}\n${pasted}` : pasted)
    // eslint-disable-next-line react-hooks/exhaustive-deps -- a paste is taken in once, and can then be edited
  }, [pasted])
  const tasks = parseTaskList(text, own)
  const criteria = tasks.flatMap((task) => task.criteria).length
  const save = useAction(
    async () => {
      await saveEdit(repoId, ...editFor(tasks))
      discard()
      onClose()
    },
    { inline: true },
  )
  const footer = (
    <>
      <Button onPress={onClose}>Close</Button>
      <Button type="submit" variant="primary" isDisabled={tasks.length < fewest} isPending={save.pending}>
        {verb} {tasks.length > 0 ? plural(tasks.length, 'task') : 'tasks'}
      </Button>
    </>
  )
  return (
    <Dialog title={title} description={description} footer={footer} onClose={onClose} onSubmit={save.run}>
      {isOutdated && (
        <Callout
          actions={
            <Button size="sm" onPress={() => setText(typed)}>
              Bring it back
            </Button>
          }
        >
          The task has changed since you last typed here, so that text was put aside.
        </Callout>
      )}
      <TextArea
        aria-label="Tasks"
        autoFocus
        rows={10}
        maxRows={18}
        placeholder={'Export orders as CSV\n  - Commas in names are escaped\nEmail the export'}
        description={`${plural(tasks.length, 'task')} and ${plural(criteria, 'criterion', 'criteria')}`}
        error={save.error?.message}
        value={text}
        onChange={setText}
      />
    </Dialog>
  )
}

export function AddListDialog({ pasted, onClose }: { pasted?: string; onClose: () => void }): ReactElement {
  return (
    <ListDialog
      title="Add a list of tasks"
      description="One task a line, with its criteria indented below it."
      draftKey="task-list"
      start=""
      pasted={pasted}
      fewest={1}
      verb="Add"
      editFor={(tasks) => [{ type: 'add', tasks, before: null }, `Added ${plural(tasks.length, 'task')}`]}
      onClose={onClose}
    />
  )
}

export function SplitDialog({ card, onClose }: { card: Card; onClose: () => void }): ReactElement {
  const { fields } = useBoard().plan
  const field = fields.includes('steps') && !fields.includes('criteria') ? 'steps' : 'criteria'
  const checks = card.task[field].map((text) => `  - ${onOneLine(text)}`)
  const half = Math.ceil(checks.length / 2)
  const { title } = card.task
  const heading = `- ${onOneLine(title)}`
  const partOf = (task: ListedTask, index: number): ListedTask & { description?: string } => ({
    title: task.title,
    criteria: [],
    [field]: task.criteria,
    ...(index === 0 && { description: card.task.description }),
  })
  return (
    <ListDialog
      title={`Split ${nameOf(card)}`}
      description={`One part a line, with its ${field} indented below it. The first part keeps the task's history.`}
      draftKey={`split ${card.id}`}
      start={[heading, ...checks.slice(0, half), `${heading}, part 2`, ...checks.slice(half)].join('\n')}
      own={[title, ...card.task[field]]}
      fewest={2}
      verb="Split into"
      editFor={(tasks) => [{ type: 'split', id: card.id, parts: tasks.map(partOf) }, `Split ${nameOf(card)}`]}
      onClose={onClose}
    />
  )
}
