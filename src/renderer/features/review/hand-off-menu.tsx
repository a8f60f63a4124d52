import { Copy, Download, FolderX, GitMerge, GitPullRequestDraft, Share } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { client, useAction, useRepo } from '../../client'
import { Button, Menu, MenuItem, toast } from '../../ui'
import { CheckoutDialog } from '../iteration/checkout-dialog'
import { PullRequestDialog } from './pull-request-dialog'
import { RemoveWorktreeDialog } from './remove-worktree-dialog'
import { saveFile } from './save-file'

/** For one repository, or with none for the whole report. */
export function HandOffMenu({ repoId }: { repoId?: string }): ReactElement {
  const repo = useRepo(repoId)
  const parent = useRepo(repo?.parentId)
  const [dialog, setDialog] = useState<'pull-request' | 'merge' | 'remove' | null>(null)
  const close = (): void => setDialog(null)
  const markdown = (): Promise<string> => client.call('review.markdown', { repoId })
  const copy = useAction(async () => {
    await navigator.clipboard.writeText(await markdown())
    toast('The report was copied as Markdown.')
  })
  const save = useAction(async () => saveFile('nightloop-report.md', [await markdown()]))
  const merge = async (id: string): Promise<void> =>
    toast((await client.call('worktrees.merge', { repoId: id })).message)
  const trigger = repoId ? (
    <Button size="sm" variant="ghost" icon={Share}>
      Hand off
    </Button>
  ) : (
    <Button icon={Share}>Share the report</Button>
  )
  return (
    <>
      <Menu trigger={trigger}>
        <MenuItem icon={Copy} onAction={copy.run}>
          Copy as Markdown
        </MenuItem>
        <MenuItem icon={Download} onAction={save.run}>
          Save as Markdown…
        </MenuItem>
        {repo && (
          <MenuItem icon={GitPullRequestDraft} onAction={() => setDialog('pull-request')}>
            Open a draft pull request…
          </MenuItem>
        )}
        {parent && (
          <>
            <MenuItem icon={GitMerge} onAction={() => setDialog('merge')}>
              {`Merge into ${parent.name}…`}
            </MenuItem>
            <MenuItem icon={FolderX} danger onAction={() => setDialog('remove')}>
              Remove the worktree…
            </MenuItem>
          </>
        )}
      </Menu>
      {repo && dialog === 'pull-request' && <PullRequestDialog repoId={repo.id} onClose={close} />}
      {repo && parent && dialog === 'merge' && (
        <CheckoutDialog
          repoId={repo.id}
          onClose={close}
          perform={() => merge(repo.id)}
          title={`Merge ${repo.branch ?? repo.name}?`}
          verb="Merge"
        >
          <p>
            Its commits join {parent.branch ?? 'the checkout'} in {parent.name}. If they conflict, nothing changes.
          </p>
        </CheckoutDialog>
      )}
      {repo && parent && dialog === 'remove' && (
        <RemoveWorktreeDialog repo={repo} parentId={parent.id} onClose={close} />
      )}
    </>
  )
}
