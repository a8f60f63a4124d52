import { useState, type ReactElement } from 'react'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { client, useCall } from '../../client'
import { navigate } from '../../router'
import { Callout, Checkbox, toast } from '../../ui'
import { CheckoutDialog } from '../iteration/checkout-dialog'

interface RemoveWorktreeDialogProps {
  repo: RepoStatus
  parentId: string
  onClose: () => void
}

export function RemoveWorktreeDialog({ repo, parentId, onClose }: RemoveWorktreeDialogProps): ReactElement {
  const unsaved = useCall('worktrees.unsaved', { repoId: repo.id }).data ?? []
  const [discard, setDiscard] = useState<string[]>([])
  const choose = (path: string, chosen: boolean): void =>
    setDiscard([...discard.filter((other) => other !== path), ...(chosen ? [path] : [])])
  const remove = async (): Promise<void> => {
    const onItsOwnScreen = location.hash.includes(routes.repo(repo.id, 'history'))
    toast((await client.call('worktrees.remove', { repoId: repo.id, discard })).message)
    if (onItsOwnScreen) navigate(routes.repo(parentId, 'history'), { replace: true })
  }
  return (
    <CheckoutDialog
      repoId={repo.id}
      onClose={onClose}
      perform={remove}
      danger
      title={`Remove ${repo.name}?`}
      verb="Remove"
    >
      <p>
        The folder {repo.path} is deleted, ignored files too. Its branch, its history and a checkpoint of uncommitted
        work stay.
      </p>
      {unsaved.length > 0 && (
        <Callout tone="attention" title="No branch or checkpoint keeps these">
          Move each one out of the folder, or agree to lose it.
          {unsaved.map(({ path, what }) => (
            <Checkbox key={path} isSelected={discard.includes(path)} onChange={(chosen) => choose(path, chosen)}>
              {`Delete ${path}, ${what}`}
            </Checkbox>
          ))}
        </Callout>
      )}
    </CheckoutDialog>
  )
}
