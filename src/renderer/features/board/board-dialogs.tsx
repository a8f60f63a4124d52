import { Fragment, type ReactElement } from 'react'
import { plural } from '@shared/format'
import { useAction } from '../../client'
import { useRoute } from '../../router'
import { Button, Dialog, Kbd } from '../../ui'
import { useBoard } from './board-context'
import styles from './board-dialogs.module.css'
import { changeBoard, useBoardState } from './board-store'
import { AddListDialog, SplitDialog } from './list-dialogs'
import { OldHistoryDialog } from './old-history-dialog'
import { openTask, saveEdit } from './plan-edits'
import { NewTaskSheet, TaskSheet } from './task-sheet'

const KEYS = {
  Enter: 'Open the task',
  Space: 'Select it. With Shift and the arrows, select several',
  'Alt ↑ ↓': 'Move up or down',
  u: 'Move to the top',
  h: 'Hold or release',
  a: 'Let the loop try a parked task again',
  x: 'Mark done, or reopen',
  d: 'Duplicate',
  p: 'Split into parts',
  Delete: 'Delete',
  n: 'New task',
  'Mod+V': 'Add the list on the clipboard',
  '/': 'Filter',
  'Mod+Z': 'Undo',
}

function KeysDialog({ onClose }: { onClose: () => void }): ReactElement {
  return (
    <Dialog
      size="sm"
      title="Keys of the board"
      description="Tab reaches a column, and the arrows a card."
      onClose={onClose}
    >
      <dl className={styles.keys}>
        {Object.entries(KEYS).map(([key, meaning]) => (
          <Fragment key={key}>
            <dt>
              <Kbd>{key}</Kbd>
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  )
}

function ResetDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { repoId, plan } = useBoard()
  const finished = plural(plan.tasks.filter((task) => task.done).length, 'task')
  const reset = useAction(() => saveEdit(repoId, { type: 'reset' }, `Reopened ${finished}`).then(onClose))
  const footer = (
    <>
      <Button variant="ghost" onPress={onClose}>
        Cancel
      </Button>
      <Button variant="danger" isPending={reset.pending} onPress={() => reset.run()}>
        Reopen {finished}
      </Button>
    </>
  )
  return (
    <Dialog size="sm" title="Reset all progress?" footer={footer} onClose={onClose}>
      <p>Every finished task in {plan.file} is opened again. The code, the commits and the history stay as they are.</p>
    </Dialog>
  )
}

/** The one overlay that is open: a dialog, or else the task that the address names. */
export function BoardDialogs(): ReactElement | null {
  const { repoId, cards } = useBoard()
  const dialog = useBoardState(repoId, (state) => state.dialog)
  const taskId = useRoute().query.get('task')
  const close = (): void => changeBoard(repoId, { dialog: null })
  switch (dialog?.kind) {
    case 'new':
      return <NewTaskSheet onClose={close} />
    case 'list':
      return <AddListDialog pasted={dialog.pasted} onClose={close} />
    case 'reset':
      return <ResetDialog onClose={close} />
    case 'old-history':
      return <OldHistoryDialog repoId={repoId} onClose={close} />
    case 'keys':
      return <KeysDialog onClose={close} />
    case 'split':
    case undefined:
      break
  }
  const toSplit = dialog && cards.find(({ id }) => id === dialog.id)
  if (toSplit) return <SplitDialog card={toSplit} onClose={close} />
  return taskId === null ? null : <TaskSheet key={taskId} id={taskId} onClose={() => openTask(repoId, null)} />
}
