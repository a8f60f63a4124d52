import { useState, type ReactElement } from 'react'
import { routes } from '@shared/routes'
import { client, useAction, useRepo } from '../../client'
import { navigate } from '../../router'
import { Button, Callout, Dialog, TextField } from '../../ui'
import { cleanPath, PathField } from './path-field'
import { closeRepoDialog, type RepoDialog } from './store'

const WORDS = {
  worktree: {
    title: 'New worktree',
    description: 'A second checkout on a new branch, with its own loop. It stays until you remove it.',
    action: 'Create',
  },
  relocate: {
    title: 'Locate the folder',
    description: 'Say where the repository is now. Its history, settings and worktrees come along.',
    action: 'Use this folder',
  },
}

export function RepoDialogs({ kind, repoId }: RepoDialog): ReactElement {
  const repo = useRepo(repoId)
  const [text, setText] = useState('')
  const submit = useAction(
    async (force: boolean) => {
      const { id } = await (kind === 'worktree'
        ? client.call('repos.addWorktree', { repoId, branch: text.trim() })
        : client.call('repos.relocate', { repoId, path: cleanPath(text), refuseUnrelated: !force }))
      closeRepoDialog()
      navigate(routes.repo(id))
    },
    { inline: true },
  )
  const { title, description, action } = WORDS[kind]
  const isUnrelated = kind === 'relocate' && submit.error?.code === 'conflict'
  const anyway = (
    <Button size="sm" onPress={() => submit.run(true)}>
      Use it anyway
    </Button>
  )
  const footer = (
    <>
      <Button onPress={closeRepoDialog}>Cancel</Button>
      <Button type="submit" variant="primary" isDisabled={!text.trim()} isPending={submit.pending}>
        {action}
      </Button>
    </>
  )
  return (
    <Dialog
      title={`${title} of ${repo?.name}`}
      description={description}
      footer={footer}
      onClose={closeRepoDialog}
      onSubmit={() => submit.run(false)}
    >
      {kind === 'worktree' ? (
        <TextField label="Branch" placeholder="nightloop/orders" mono autoFocus value={text} onChange={setText} />
      ) : (
        <PathField value={text} onChange={setText} onChoose={setText} />
      )}
      {submit.error && (
        <Callout role="alert" tone={isUnrelated ? 'attention' : 'rejected'} actions={isUnrelated && anyway}>
          {submit.error.message}
        </Callout>
      )}
    </Dialog>
  )
}
