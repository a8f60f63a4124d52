import { useState, type ReactElement } from 'react'
import type { RepoStatus } from '@shared/model/status'
import { client, useAction } from '../../client'
import { Button, Callout, Dialog, toast } from '../../ui'
import { Setting } from './controls'

function Confirmation({ repo, onClose }: { repo: RepoStatus; onClose: () => void }): ReactElement {
  const reset = useAction(
    async () => {
      await client.call('repos.removeSandbox', { repoId: repo.id })
      onClose()
      toast('The sandbox is reset. The next run starts with a fresh one.')
    },
    { inline: true },
  )
  const footer = (
    <>
      <Button autoFocus onPress={onClose}>
        Cancel
      </Button>
      <Button variant="danger" isPending={reset.pending} onPress={() => reset.run()}>
        Reset
      </Button>
    </>
  )
  return (
    <Dialog size="sm" title={`Reset the sandbox of ${repo.name}?`} footer={footer} onClose={onClose}>
      <p>
        {repo.sandbox === 'sbx'
          ? 'This deletes its virtual machine with the login in it, even if another tool made that machine.'
          : 'This deletes its private home, with the caches and tools that the agent put there.'}{' '}
        It cannot be undone. The repository’s files stay.
      </p>
      {reset.error && (
        <Callout role="alert" tone="rejected">
          {reset.error.message}
        </Callout>
      )}
    </Dialog>
  )
}

export function SandboxReset({ repo }: { repo: RepoStatus }): ReactElement {
  const [isAsking, setAsking] = useState(false)
  return (
    <Setting
      label="Reset the sandbox"
      help={repo.run ? 'Stop the loop first.' : 'Deletes what it keeps between runs, such as caches.'}
    >
      <Button variant="danger" isDisabled={repo.run !== null} onPress={() => setAsking(true)}>
        Reset…
      </Button>
      {isAsking && <Confirmation repo={repo} onClose={() => setAsking(false)} />}
    </Setting>
  )
}
