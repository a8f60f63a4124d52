import { Bot, Clapperboard, GitBranch, Server, Shield, ShieldOff } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { dotted, formatDeadline, formatDuration, formatTime, SECOND_MS } from '@shared/format'
import { SANDBOX_LABELS } from '@shared/labels'
import { iterationsInHand } from '@shared/lanes'
import type { ActiveRun, RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { agentName } from '../../agent-name'
import { hrefOf, withQuery } from '../../router'
import { Badge, Row, StateMark, useNow } from '../../ui'
import styles from './repo-header.module.css'
import { RepoMenu } from './repo-menu'
import { controlsOf, RunButton } from './run-controls'

function RunProgress({ run, deadline }: { run: ActiveRun; deadline?: string }): ReactNode {
  const now = useNow()
  const inHand = iterationsInHand(run).length
  const elapsedMs = run.current && inHand === 1 ? now - Date.parse(run.current.startedAt) : null
  return dotted(
    run.used > 0 && `iteration ${run.used} of ${run.maxIterations}`,
    elapsedMs !== null && formatDuration(elapsedMs - (elapsedMs % SECOND_MS)),
    run.wait?.until && `until ${formatTime(run.wait.until)}`,
    deadline && `nothing new after ${formatDeadline(deadline, now)}`,
    run.pausing && (inHand > 1 ? 'pauses after these' : 'pauses after this one'),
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
            <RunProgress run={repo.run} deadline={repo.deadline} />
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
          <Badge icon={repo.demo ? Clapperboard : Bot}>{agentName(repo.agent, repo)}</Badge>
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
