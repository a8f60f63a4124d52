import { ArchiveRestore, Check, Ellipsis, History, Rewind, SquareKanban, Undo2 } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { IterationRow } from '@shared/model/iteration'
import { routes } from '@shared/routes'
import { taskName } from '@shared/task-names'
import { client } from '../../client'
import { navigate, withQuery } from '../../router'
import { Button, IconButton, Kbd, Menu, MenuItem, MenuSeparator, Row, toast, toastError } from '../../ui'
import { CheckoutDialog } from './checkout-dialog'
import { RejectDialog } from './reject-dialog'
import { canReject } from './use-comments'
import { useKeys } from './use-keys'

export interface Decisions {
  /** Replaces the plain acceptance. */
  onAccept?: () => void
  onRejected?: () => void
}

export function IterationActions({ row, onAccept, onRejected }: Decisions & { row: IterationRow }): ReactElement {
  const { repoId, iteration, taskId, verdict, review, asideRef } = row
  const [dialog, setDialog] = useState<'reject' | 'restore' | 'before' | 'after' | null>(null)
  const close = (): void => setDialog(null)
  const mark = (undo: boolean): void =>
    void client.call('review.accept', { items: [{ repoId, iteration }], undo }).catch(toastError)
  const accept = verdict && !review ? (onAccept ?? (() => mark(false))) : undefined
  const reject = canReject(row) ? () => setDialog('reject') : undefined
  const acceptLabel = !asideRef && (verdict === 'verified' || verdict === 'unverified') ? 'Accept' : 'Mark as seen'
  useKeys({ a: accept, x: reject })

  const restore = async (): Promise<void> => toast((await client.call('review.restore', { repoId, iteration })).message)
  const rewind = async (to: 'before' | 'after'): Promise<void> => {
    const done = await client.call('review.rewind', { repoId, iteration, to })
    toast(done.message, { undo: () => client.call('review.undoRewind', { repoId, id: done.rewind.id }) })
  }

  return (
    <Row>
      {asideRef && (
        <Button icon={ArchiveRestore} onPress={() => setDialog('restore')}>
          Restore this attempt
        </Button>
      )}
      {reject && (
        <Button onPress={reject}>
          Reject <Kbd>X</Kbd>
        </Button>
      )}
      {accept && (
        <Button icon={Check} onPress={accept}>
          {acceptLabel} <Kbd>A</Kbd>
        </Button>
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label="More about this iteration" />}>
        <MenuItem
          icon={SquareKanban}
          isDisabled={!taskId}
          onAction={() => navigate(withQuery(routes.repo(repoId), { task: taskId }))}
        >
          Open the task
        </MenuItem>
        <MenuItem
          icon={History}
          isDisabled={!taskId}
          onAction={() => navigate(withQuery(routes.iteration(repoId, iteration), { task: taskId }))}
        >
          Show the history of the task
        </MenuItem>
        <MenuItem icon={Undo2} isDisabled={review?.decision !== 'accepted'} onAction={() => mark(true)}>
          Mark as not reviewed
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Rewind} isDisabled={!verdict} onAction={() => setDialog('before')}>
          Rewind to before this…
        </MenuItem>
        <MenuItem icon={Rewind} isDisabled={!verdict} onAction={() => setDialog('after')}>
          Rewind to just after this…
        </MenuItem>
      </Menu>
      {dialog === 'reject' && <RejectDialog row={row} onClose={close} onRejected={onRejected} />}
      {dialog === 'restore' && (
        <CheckoutDialog
          repoId={repoId}
          title={`Restore #${iteration}?`}
          verb="Restore"
          perform={restore}
          onClose={close}
        >
          <p>
            This attempt at “{taskName(row)}” comes back as a new commit, although it was not accepted. If it conflicts
            with later work, nothing changes.
          </p>
        </CheckoutDialog>
      )}
      {(dialog === 'before' || dialog === 'after') && (
        <CheckoutDialog
          repoId={repoId}
          title={`Rewind to ${dialog} #${iteration}?`}
          verb="Rewind"
          perform={() => rewind(dialog)}
          onClose={close}
        >
          <p>
            The code and the plan go back together to how they were {dialog} this iteration. Your uncommitted edits come
            along where they fit, and later commits leave the branch, yours too. You can return to what is there now
            from History.
          </p>
        </CheckoutDialog>
      )}
    </Row>
  )
}
