import { Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { plural } from '@shared/format'
import type { IterationRow } from '@shared/model/iteration'
import type { RejectImpact } from '@shared/model/review'
import { taskName } from '@shared/task-names'
import { client, useAction, useCall } from '../../client'
import { Button, Callout, Dialog, Kbd, LoadingState, TextArea, toast, useDraft } from '../../ui'
import { CheckoutNotes } from './checkout-notes'
import { keyOf } from './names'
import styles from './pane.module.css'
import { useComments } from './use-comments'

const MAX_LATER_SHOWN = 8

function Impact({ impact: { iterations, files, branch, reopens, later } }: { impact: RejectImpact }): ReactElement {
  const numbers = iterations.map((number) => `#${number}`).join(', ')
  return (
    <>
      <p>
        {files.length > 0
          ? `A new commit${branch ? ` on ${branch}` : ''} reverts ${plural(files.length, 'file')} of ${numbers}.`
          : 'It left no code to revert.'}
        {reopens.length > 0 && ` ${reopens.join(', ')} will be open again.`}
        {files.length > 0 && later.length === 0 && ' No later commit touches the same code.'}
      </p>
      {later.length > 0 && (
        <Callout
          tone="attention"
          title={`${plural(later.length, 'later commit touches', 'later commits touch')} the same code`}
        >
          <ul className={styles.items}>
            {later.slice(0, MAX_LATER_SHOWN).map((commit) => (
              <li key={commit.id}>
                <code>{commit.id.slice(0, 7)}</code> {commit.subject}{' '}
                <span className="dim">
                  {commit.iteration === null ? commit.author : `#${commit.iteration}`} · {commit.files.join(', ')}
                </span>
              </li>
            ))}
          </ul>
          Their work stays. If the revert conflicts with it, nothing changes.
        </Callout>
      )}
    </>
  )
}

interface RejectDialogProps {
  row: IterationRow
  onClose: () => void
  onRejected?: () => void
}

export function RejectDialog({ row, onClose, onRejected }: RejectDialogProps): ReactElement {
  const { repoId, iteration } = row
  const impact = useCall('review.impact', { repoId, iteration })
  const [note, setNote, discardNote] = useDraft(`review.note.${keyOf(row)}`, '')
  const [drafts, , discardComments] = useComments(row)
  const comments = drafts.filter(({ text }) => text.trim())
  const reject = useAction(async () => {
    const { message } = await client.call('review.reject', { repoId, iteration, note, comments })
    discardNote()
    discardComments()
    toast(message)
    onClose()
    onRejected?.()
  })
  const submit = (): void => void (reject.pending || reject.run())
  return (
    <Dialog
      title={`Reject #${iteration}`}
      description={taskName(row)}
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <Button onPress={onClose}>{reject.pending ? 'Close' : 'Cancel'}</Button>
          <Button type="submit" variant="danger" icon={Undo2} isPending={reject.pending}>
            Reject and revert
          </Button>
        </>
      }
    >
      <TextArea
        autoFocus
        label="Note for the next attempt"
        placeholder="What is wrong, and what should the agent do instead?"
        description={
          <>
            <Kbd>Mod+Enter</Kbd> rejects.
          </>
        }
        rows={4}
        value={note}
        onChange={setNote}
      />
      {comments.length > 0 && (
        <Callout title={`With ${plural(comments.length, 'comment')} on lines`}>
          <ul className={styles.items}>
            {comments.map(({ file, line, side, text }) => (
              <li key={`${file} ${side} ${line}`}>
                <code className="dim">{`${file}:${line}`}</code> {text}
              </li>
            ))}
          </ul>
        </Callout>
      )}
      {impact.data ? (
        <Impact impact={impact.data} />
      ) : (
        !impact.error && <LoadingState>Looking at later commits…</LoadingState>
      )}
      <CheckoutNotes repoId={repoId} error={reject.error ?? impact.error} />
    </Dialog>
  )
}
