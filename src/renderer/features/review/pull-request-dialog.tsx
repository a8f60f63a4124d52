import { GitPullRequestDraft } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { CallOutput } from '@shared/contract'
import { client, useAction, useCall } from '../../client'
import { Button, Callout, Dialog, ErrorState, LoadingState, TextArea, TextField, useDraft } from '../../ui'

const TITLE = 'Open a draft pull request'

interface DialogProps {
  repoId: string
  onClose: () => void
}

function Form({ repoId, onClose, preview }: DialogProps & { preview: CallOutput<'handoff.preview'> }): ReactElement {
  const [edits, setEdits, discard] = useDraft<Partial<typeof preview>>(`review.pull-request.${repoId}`, {})
  const { branch, remote, remoteBranch, title, body } = { ...preview, ...edits }
  const [url, setUrl] = useState<string>()
  const send = useAction(
    async () => {
      setUrl((await client.call('handoff.pullRequest', { repoId, remote, remoteBranch, title, body })).url)
      discard()
    },
    { inline: true },
  )
  if (url) {
    return (
      <Dialog size="sm" title="The draft is open" onClose={onClose}>
        <a className="link" href={url} target="_blank" rel="noreferrer">
          {url}
        </a>
      </Dialog>
    )
  }
  return (
    <Dialog
      size="lg"
      title={TITLE}
      description={`This pushes ${branch} to ${remote}. Nothing has left this machine yet.`}
      onClose={onClose}
      footer={
        <>
          <Button onPress={onClose}>Cancel</Button>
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
      {send.error && (
        <Callout tone="rejected" role="alert">
          {send.error.message}
        </Callout>
      )}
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
