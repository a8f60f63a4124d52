import {
  Bot,
  Clapperboard,
  Ellipsis,
  FolderSearch,
  GitBranch,
  GitBranchPlus,
  ListChecks,
  Server,
  Shield,
  ShieldOff,
  SquareTerminal,
  Trash2,
} from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { dotted, formatDuration, formatTime, SECOND_MS } from '@shared/format'
import { AGENT_LABELS, SANDBOX_LABELS } from '@shared/labels'
import type { ActiveRun, RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { client, useAction } from '../../client'
import { hrefOf, navigate, withQuery } from '../../router'
import { Badge, IconButton, Menu, MenuItem, MenuSeparator, Row, StateMark, toast, useNow } from '../../ui'
import { openShell } from '../consoles/store'
import { openPreflight } from '../preflight/store'
import styles from './repo-header.module.css'
import { controlsOf, RunButton } from './run-controls'
import { openRepoDialog } from './store'

function RunProgress({ run }: { run: ActiveRun }): ReactNode {
  const now = useNow()
  const elapsedMs = run.current && now - Date.parse(run.current.startedAt)
  return dotted(
    run.used > 0 && `iteration ${run.used} of ${run.maxIterations}`,
    elapsedMs !== null && formatDuration(elapsedMs - (elapsedMs % SECOND_MS)),
    run.wait?.until && `until ${formatTime(run.wait.until)}`,
    run.pausing && 'pauses after this one',
  )
}

function RepoMenu({ repo }: { repo: RepoStatus }): ReactElement {
  const remove = useAction(async () => {
    await client.call('repos.remove', { repoId: repo.id })
    navigate(routes.tonight)
    const undo = repo.machine ? undefined : () => client.call('repos.add', { path: repo.path })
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

export function RepoHeader({ repo }: { repo: RepoStatus }): ReactElement {
  const isConfined = repo.sandbox !== 'none'
  const settingsOf = (section: string): string => hrefOf(withQuery(routes.repo(repo.id, 'settings'), { section }))
  return (
    <div className={styles.header}>
      <div className={styles.title}>
        <h1 className="truncate" title={repo.path}>
          {repo.name}
        </h1>
        <StateMark repo={repo} />
        <span className={`${styles.progress} dim truncate numeric`}>
          {repo.run ? (
            <RunProgress run={repo.run} />
          ) : (
            repo.nextScheduledAt && `starts ${formatTime(repo.nextScheduledAt)}`
          )}
        </span>
      </div>
      <div className={styles.facts}>
        {repo.machine && <Badge icon={Server}>{repo.machine}</Badge>}
        {repo.branch && (
          <Badge icon={GitBranch} title={repo.branch}>
            {repo.branch}
          </Badge>
        )}
        <a href={settingsOf('agent')}>
          <Badge icon={repo.demo ? Clapperboard : Bot}>
            {repo.demo ? 'Scripted demo agent' : AGENT_LABELS[repo.agent]}
          </Badge>
        </a>
        <a href={settingsOf('sandbox')}>
          <Badge icon={isConfined ? Shield : ShieldOff} tone={isConfined ? 'neutral' : 'attention'}>
            {SANDBOX_LABELS[repo.sandbox]}
          </Badge>
        </a>
      </div>
      <Row className={styles.controls}>
        {controlsOf(repo).map((control) => (
          <RunButton key={control.label} control={control} />
        ))}
        <RepoMenu repo={repo} />
      </Row>
    </div>
  )
}
