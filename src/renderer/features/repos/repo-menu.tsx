import { Ellipsis, FolderSearch, GitBranchPlus, ListChecks, SquareTerminal, Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { client, useAction } from '../../client'
import { navigate } from '../../router'
import { IconButton, Menu, MenuItem, MenuSeparator, toast } from '../../ui'
import { openShell } from '../consoles/store'
import { openPreflight } from '../preflight/store'
import { openRepoDialog } from './store'

export function RepoMenu({ repo }: { repo: RepoStatus }): ReactElement {
  const remove = useAction(async () => {
    await client.call('repos.remove', { repoId: repo.id })
    navigate(routes.tonight)
    const undo = (): Promise<RepoStatus> => client.call('repos.restore', { repoId: repo.id })
    toast(`${repo.name} is off the list. Its files were not touched.`, { undo })
  })
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
      <MenuItem icon={ListChecks} onAction={() => openPreflight(repo.id)}>
        Preflight
      </MenuItem>
      <MenuItem icon={SquareTerminal} onAction={() => openShell(repo.id)}>
        Open a shell
      </MenuItem>
      <MenuItem icon={GitBranchPlus} onAction={() => openRepoDialog('worktree', repo.id)}>
        New worktree…
      </MenuItem>
      {repo.missing && (
        <MenuItem icon={FolderSearch} onAction={() => openRepoDialog('relocate', repo.id)}>
          Locate the folder…
        </MenuItem>
      )}
      <MenuSeparator />
      <MenuItem icon={Trash2} danger isDisabled={repo.run !== null} onAction={() => remove.run()}>
        {repo.run ? 'Remove (stop it first)' : 'Remove from Nightloop'}
      </MenuItem>
    </Menu>
  )
}
