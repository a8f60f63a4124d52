import type { ReactElement } from 'react'
import { plural } from '@shared/format'
import { useAction } from '../../client'
import { useRoute } from '../../router'
import { Button, Dialog } from '../../ui'
import { useBoard } from './board-context'
import { changeBoard, useBoardState } from './board-store'
import { IssueSheet } from './issue-sheet'
import { AddListDialog, SplitDialog } from './list-dialogs'
import { OldHistoryDialog } from './old-history-dialog'
import { openTask, saveEdit } from './plan-edits'
import { NewTaskSheet, TaskSheet } from './task-sheet'

function ResetDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { repoId, plan } = useBoard()
  const finished = plural(plan.tasks.filter((task) => task.done).length, 'task')
  const reset = useAction(() => saveEdit(repoId, { type: 'reset' }, `Reopened ${finished}`).then(onClose))
  const footer = (
    <>
      <Button onPress={onClose}>Cancel</Button>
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
  const { repoId, plan, cards } = useBoard()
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
    case 'split':
    case undefined:
      break
  }
  const toSplit = dialog && cards.find(({ id }) => id === dialog.id)
  if (toSplit) return <SplitDialog card={toSplit} onClose={close} />
  const Sheet = plan.format === 'issues' ? IssueSheet : TaskSheet
  return taskId === null ? null : <Sheet key={taskId} id={taskId} onClose={() => openTask(repoId, null)} />
}
