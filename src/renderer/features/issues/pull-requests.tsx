import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from 'lucide-react'
import type { ReactElement } from 'react'
import { Badge } from '../../ui'
import styles from './issues.module.css'
import { useForgeReading, useForgeStatus } from './use-forge'

const RECENTLY_CLOSED = 3

const STATES = {
  draft: { label: 'Draft', icon: GitPullRequestDraft },
  open: { label: 'Open', icon: GitPullRequest },
  merged: { label: 'Merged', icon: GitMerge },
  closed: { label: 'Closed', icon: GitPullRequestClosed },
}
const CI = {
  passed: { label: 'CI passed', tone: 'neutral' },
  failed: { label: 'CI failed', tone: 'rejected' },
  pending: { label: 'CI pending', tone: 'running' },
} as const

/** A repository's open pull requests and the latest closed ones, or else one task's. */
export function PullRequests({ repoId, taskId }: { repoId: string; taskId?: string }): ReactElement | null {
  const all = useForgeStatus(repoId)?.pullRequests.filter((pull) => (taskId ?? pull.taskId) === pull.taskId) ?? []
  const open = all.filter(({ state }) => state === 'draft' || state === 'open')
  const { problem } = useForgeReading(repoId, open.length > 0)
  const shown = [...open, ...all.filter((pull) => !open.includes(pull)).slice(0, RECENTLY_CLOSED)]
  if (shown.length === 0) return null
  return (
    <section className={styles.section}>
      <ul aria-label="Pull requests" className={styles.list}>
        {shown.map(({ number, url, title, state, ci, waiting }) => (
          <li key={number} className={styles.pull}>
            <a className="link truncate" href={url} target="_blank" rel="noreferrer" title={title}>
              #{number} {title}
            </a>
            {waiting && <Badge tone="attention">{waiting}</Badge>}
            {ci && <Badge tone={CI[ci].tone}>{CI[ci].label}</Badge>}
            <Badge icon={STATES[state].icon}>{STATES[state].label}</Badge>
          </li>
        ))}
      </ul>
      {problem && <p className="dim">These states may be out of date. {problem}</p>}
    </section>
  )
}
