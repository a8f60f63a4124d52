import { GitPullRequestDraft, RefreshCw } from 'lucide-react'
import { useRef, useState, type ReactElement } from 'react'
import type { CallOutput } from '@shared/contract'
import { client, useAction, useCall } from '../../client'
import {
  Button,
  Callout,
  Dialog,
  ErrorState,
  LoadingState,
  TextArea,
  TextField,
  toast,
  toastError,
  useDraft,
} from '../../ui'

const TITLE = 'Open a draft pull request'

interface DialogProps {
  repoId: string
  onClose: () => void
}

function Form({ repoId, onClose, preview }: DialogProps & { preview: CallOutput<'handoff.preview'> }): ReactElement {
  const [edits, setEdits, discard] = useDraft<Partial<typeof preview>>(`review.pull-request.${repoId}`, {})
  const { branch, remote, remoteBranch, title } = { ...preview, ...edits }
  const body = edits.body ?? preview.body
  const [opened, setOpened] = useState<CallOutput<'handoff.pullRequest'>>()
  const [tried, setTried] = useState(false)
  const closed = useRef(false)
  const send = useAction(
    async (replaceDescription?: boolean) => {
      setTried(true)
      try {
        const request = { repoId, remote, remoteBranch, title, body, replaceDescription }
        const result = await client.call('handoff.pullRequest', request)
        if (closed.current) toast(`It was too late to cancel. The pull request is open: ${result.url}`)
        if (!result.keptDescription) discard()
        setOpened(result)
      } catch (error) {
        if (!closed.current) throw error
        toastError(error)
      }
    },
    { inline: true },
  )
  const close = (): void => {
    closed.current = true
    if (send.pending) client.call('handoff.cancel', { repoId }).catch(toastError)
    onClose()
  }
  const failure = send.error && (
    <Callout tone="rejected" role="alert">
      {send.error.message}
    </Callout>
  )
  if (opened) {
    const kept = opened.keptDescription
    return (
      <Dialog
        size="sm"
        title={kept ? 'The pull request is updated' : 'The draft is open'}
        description={kept && 'This branch had one already. It has the new commits, and its old description.'}
        onClose={close}
        footer={
          kept && (
            <Button icon={RefreshCw} isPending={send.pending} onPress={() => send.run(true)}>
              Replace its description
            </Button>
          )
        }
      >
        <a className="link" href={opened.url} target="_blank" rel="noreferrer">
          {opened.url}
        </a>
        {failure}
      </Dialog>
    )
  }
  const refresh = (): void => {
    setEdits({ ...edits, body: undefined })
    toast('The description is the history’s again.', { undo: () => setEdits(edits) })
  }
  return (
    <Dialog
      size="lg"
      title={TITLE}
      description={`This pushes ${branch} to ${remote}.${tried ? '' : ' Nothing has left this machine yet.'}`}
      onClose={close}
      footer={
        <>
          <Button onPress={close}>Cancel</Button>
          <Button variant="primary" icon={GitPullRequestDraft} isPending={send.pending} onPress={() => send.run()}>
            Push and open the draft
          </Button>
        </>
      }
    >
      <TextField label="Title" value={title} onChange={(value) => setEdits({ ...edits, title: value })} />
      <TextField
        mono
        label="Branch on the remote"
        value={remoteBranch}
        onChange={(value) => setEdits({ ...edits, remoteBranch: value })}
      />
      <TextArea
        mono
        label="Description"
        rows={8}
        value={body}
        onChange={(value) => setEdits({ ...edits, body: value })}
      />
      {body !== preview.body && (
        <Callout
          tone="neutral"
          actions={
            <Button size="sm" icon={RefreshCw} onPress={refresh}>
              Refresh
            </Button>
          }
        >
          You edited the description, so it no longer follows later work and rejections.
        </Callout>
      )}
      {failure}
    </Dialog>
  )
}

export function PullRequestDialog(props: DialogProps): ReactElement {
  const { data, error, reload } = useCall('handoff.preview', { repoId: props.repoId })
  if (data) return <Form {...props} preview={data} />
  return (
    <Dialog title={TITLE} onClose={props.onClose}>
      {error ? (
        <ErrorState title="No pull request can be opened yet" error={error} onRetry={reload} />
      ) : (
        <LoadingState />
      )}
    </Dialog>
  )
}
