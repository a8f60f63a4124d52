import { CircleDot } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { client, useAction } from '../../client'
import { Button, Callout, Dialog, Switch, TextField } from '../../ui'

function IssuesDialog({ repoId, onClose }: { repoId: string; onClose: () => void }): ReactElement {
  const [label, setLabel] = useState('nightloop')
  const [pullRequests, setPullRequests] = useState(false)
  const save = useAction(
    () => client.call('settings.set', { repoId, settings: { issues: label.trim(), pullRequests } }).then(onClose),
    { inline: true },
  )
  const ready = label.trim() !== ''
  const footer = (
    <>
      <Button onPress={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" isDisabled={!ready} isPending={save.pending}>
        Use these issues
      </Button>
    </>
  )
  return (
    <Dialog
      title="Work from issues"
      description="From origin, on GitHub, Gitea or Forgejo. The token comes from gh, GH_TOKEN or GITEA_TOKEN, and no agent gets it."
      footer={footer}
      onClose={onClose}
      onSubmit={() => ready && save.run()}
    >
      <TextField
        autoFocus
        mono
        label="Label"
        description="Each open issue with this label is a task, and its checkboxes are its criteria."
        value={label}
        onChange={setLabel}
      />
      <Switch
        isSelected={pullRequests}
        onChange={setPullRequests}
        description="Each finished issue is pushed on a branch of its own. Otherwise the work stays in this checkout."
      >
        Open draft pull requests
      </Switch>
      {save.error && (
        <Callout tone="rejected" role="alert">
          {save.error.message}
        </Callout>
      )}
    </Dialog>
  )
}

export function UseIssuesButton({ repoId }: { repoId: string }): ReactElement {
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button icon={CircleDot} onPress={() => setOpen(true)}>
        Work from issues…
      </Button>
      {open && <IssuesDialog repoId={repoId} onClose={() => setOpen(false)} />}
    </>
  )
}
