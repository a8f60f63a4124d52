import type { ReactElement, ReactNode } from 'react'
import { useAction } from '../../client'
import { Button, Dialog } from '../../ui'
import { CheckoutNotes } from './checkout-notes'

interface CheckoutDialogProps {
  repoId: string
  title: string
  /** The main button. */
  verb: string
  danger?: boolean
  perform: () => Promise<unknown>
  onClose: () => void
  children: ReactNode
}

/** Asks before changing a checkout. It may be closed while it waits for an iteration; a toast then tells how it went. */
export function CheckoutDialog({
  repoId,
  title,
  verb,
  danger,
  perform,
  onClose,
  children,
}: CheckoutDialogProps): ReactElement {
  const { run, pending } = useAction(() => perform().then(onClose))
  return (
    <Dialog
      size="sm"
      title={title}
      onClose={onClose}
      footer={
        <>
          <Button onPress={onClose}>{pending ? 'Close' : 'Cancel'}</Button>
          <Button variant={danger ? 'danger' : 'primary'} isPending={pending} onPress={() => run()}>
            {verb}
          </Button>
        </>
      }
    >
      {children}
      <CheckoutNotes repoId={repoId} error={null} />
    </Dialog>
  )
}
