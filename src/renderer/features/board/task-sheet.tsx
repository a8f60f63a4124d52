import { GitMerge } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import type { TaskFields } from '@shared/model/plan'
import { shownId } from '@shared/task-names'
import { useAction } from '../../client'
import { Button, Callout, Dialog, Sentence, toast, useDraft } from '../../ui'
import { useBoard } from './board-context'
import type { Card } from './cards'
import { saveEdit } from './plan-edits'
import { nameOf } from './task-commands'
import {
  BLANK_TASK,
  conflictsIn,
  type Field,
  FIELD_LABELS,
  NO_CHANGES,
  type TaskDraft,
  tidied,
  touchedIn,
  withField,
  withoutField,
  taskDraftKey,
} from './task-draft'
import { TaskForm } from './task-form'
import { TaskMenu } from './task-menu'
import { LoopOptions, TaskHistory } from './task-record'
import styles from './task-sheet.module.css'
import { TaskStatus } from './task-status'

interface ConflictProps {
  field: Field
  saved: TaskFields
  draft: TaskDraft
  onChange: (draft: TaskDraft) => void
}

function Conflict({ field, saved, draft, onChange }: ConflictProps): ReactElement {
  const actions = (
    <>
      <Button size="sm" onPress={() => onChange(withoutField(draft, field))}>
        Use theirs
      </Button>
      <Button size="sm" onPress={() => onChange({ ...draft, seen: { ...draft.seen, [field]: saved[field] } })}>
        Keep mine
      </Button>
    </>
  )
  return (
    <Callout
      role="alert"
      tone="attention"
      icon={GitMerge}
      title={`${FIELD_LABELS[field]} changed while you were editing`}
      actions={actions}
    >
      <blockquote className={styles.quote}>{[saved[field]].flat().join('\n') || 'Now empty'}</blockquote>
    </Callout>
  )
}

export function Standing({ card, onDelete }: { card: Card; onDelete: () => void }): ReactElement {
  return (
    <>
      <div className={styles.line}>
        {card.question === null ? <TaskStatus card={card} /> : <span className="dim">Needs you</span>}
        <TaskMenu card={card} className={styles.menu} onDelete={onDelete} />
      </div>
      {card.question !== null && (
        <Callout tone="attention" title="The loop is waiting for you, in the Inbox">
          <Sentence>{card.question}</Sentence>
        </Callout>
      )}
      {card.column === 'running' && (
        <Callout tone="running">
          The agent is working on this now. It was given the task as it stood when it began.
        </Callout>
      )}
      {card.warnings.map(({ message }) => (
        <Callout key={message} tone="attention">
          {message}
        </Callout>
      ))}
    </>
  )
}

interface SheetProps {
  id: string | null
  /** Undefined for a task that saving will add. */
  card: Card | undefined
  saved: TaskFields
  notice?: ReactElement
  onClose: () => void
}

function Sheet({ id, card, saved, notice, onClose }: SheetProps): ReactElement {
  const { repoId, plan } = useBoard()
  const [kept, keep, discard] = useDraft(taskDraftKey(repoId, plan.file, id), NO_CHANGES)
  // While the sheet is open its task is known to be the same one, whatever it is renamed to.
  const [titles, setTitles] = useState([saved.title])
  if (!titles.includes(saved.title)) setTitles([...titles, saved.title])
  const isForAnother = card !== undefined && kept.typedFor !== undefined && !titles.includes(kept.typedFor)
  const draft = isForAnother ? NO_CHANGES : kept
  const setDraft = (next: TaskDraft): void =>
    touchedIn(next).length > 0 ? keep({ ...next, typedFor: saved.title }) : discard()
  const values = { ...saved, ...draft.fields }
  const changed = touchedIn(draft).length > 0
  const conflicts = card ? conflictsIn(draft, saved) : []
  const ready = values.title.trim() !== '' && conflicts.length === 0

  const save = useAction(
    async () => {
      await (card
        ? saveEdit(
            repoId,
            { type: 'update', id: card.id, fields: tidied(draft.fields), seen: draft.seen },
            `Saved ${nameOf(card)}`,
          )
        : saveEdit(repoId, { type: 'add', tasks: [tidied(values)], before: null }, 'Added a task'))
      discard()
      onClose()
    },
    { inline: true },
  )
  const close = (): void => {
    if (changed) toast('Not saved yet. Your changes are kept for when you open it again.')
    onClose()
  }
  const footer = (
    <>
      <span role="status" className={styles.footnote} data-tone={save.error ? 'rejected' : 'neutral'}>
        {save.error?.message ?? (changed && 'Unsaved changes')}
      </span>
      <Button onPress={changed ? discard : onClose}>{changed ? 'Discard changes' : 'Cancel'}</Button>
      <Button type="submit" variant="primary" isDisabled={!ready} isPending={save.pending}>
        {card ? 'Save' : 'Add task'}
      </Button>
    </>
  )
  return (
    <Dialog
      size="sheet"
      title={card ? (shownId(card.id) ?? 'Task') : 'New task'}
      description={card?.task.specFile ?? plan.file}
      footer={footer}
      onClose={close}
      onSubmit={() => ready && !save.pending && save.run()}
    >
      {notice}
      {isForAnother && (
        <Callout
          title={`You left unsaved changes to “${kept.typedFor}”`}
          actions={
            <>
              <Button size="sm" variant="ghost" onPress={discard}>
                Discard them
              </Button>
              <Button size="sm" onPress={() => setDraft(kept)}>
                Use them here
              </Button>
            </>
          }
        >
          That task had this id, and has since been renamed or deleted.
        </Callout>
      )}
      {card && <Standing card={card} onDelete={onClose} />}
      {conflicts.map((field) => (
        <Conflict key={field} field={field} saved={saved} draft={draft} onChange={setDraft} />
      ))}
      <TaskForm
        taskId={card?.id ?? null}
        values={values}
        onChange={(field, value) => setDraft(withField(draft, saved, field, value))}
      />
      {card && <LoopOptions card={card} />}
      {card && <TaskHistory card={card} />}
    </Dialog>
  )
}

export function NewTaskSheet({ onClose }: { onClose: () => void }): ReactElement {
  return <Sheet id={null} card={undefined} saved={BLANK_TASK} onClose={onClose} />
}

/** If the task leaves the plan meanwhile, the form stays as it was and saving adds it again. */
export function TaskSheet({ id, onClose }: { id: string; onClose: () => void }): ReactElement {
  const card = useBoard().cards.find((each) => each.id === id)
  const [lastSeen, setLastSeen] = useState(card)
  if (card && card !== lastSeen) setLastSeen(card)
  const notice = card ? undefined : (
    <Callout role="alert" tone="attention" title="This task is no longer in the plan">
      You can add what is below as a new one.
    </Callout>
  )
  return <Sheet id={id} card={card} saved={lastSeen?.task ?? BLANK_TASK} notice={notice} onClose={onClose} />
}
