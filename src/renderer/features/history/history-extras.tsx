import { Rewind, ScrollText } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import { formatTime, plural } from '@shared/format'
import { client, useAction, useCall } from '../../client'
import { Button, Callout, Dialog, toast } from '../../ui'
import { OldHistoryDialog } from '../board/old-history-dialog'
import { CheckoutNotes } from '../iteration/checkout-notes'
import styles from './history.module.css'

/** What lies beside the list, where there is any: rewinds to come back from, and the old script's transcripts. */
export function HistoryExtras({ repoId, children }: { repoId: string; children?: ReactNode }): ReactElement {
  const rewinds = useCall('review.rewinds', { repoId }).data ?? []
  const old = useCall('plan.oldHistory', { repoId }).data ?? []
  const [dialog, setDialog] = useState<'rewinds' | 'old' | null>(null)
  const close = (): void => setDialog(null)
  const goBack = useAction(async (id: string) => {
    toast((await client.call('review.undoRewind', { repoId, id })).message)
    close()
  })
  return (
    <div className={styles.extras}>
      {children}
      {rewinds.length > 0 && (
        <Button size="sm" variant="ghost" icon={Rewind} onPress={() => setDialog('rewinds')}>
          {plural(rewinds.length, 'rewind')}
        </Button>
      )}
      {old.length > 0 && (
        <Button size="sm" variant="ghost" icon={ScrollText} onPress={() => setDialog('old')}>
          {plural(old.length, 'transcript')} from ralph.sh
        </Button>
      )}
      {dialog === 'old' && <OldHistoryDialog repoId={repoId} onClose={close} />}
      {dialog === 'rewinds' && (
        <Dialog title="Rewinds" description="Each kept the code and the plan that it replaced." onClose={close}>
          {rewinds.map(({ id, at, description }) => (
            <Callout
              key={id}
              icon={Rewind}
              title={description}
              actions={
                <Button size="sm" isDisabled={goBack.pending} onPress={() => goBack.run(id)}>
                  Undo this rewind
                </Button>
              }
            >
              {formatTime(at)}
            </Callout>
          ))}
          <CheckoutNotes repoId={repoId} error={null} />
        </Dialog>
      )}
    </div>
  )
}
