import type { ReactElement, ReactNode } from 'react'
import type { RepoStatus } from '@shared/model/status'
import { Findings, PreflightSummary } from './findings'
import styles from './findings.module.css'
import { problemsOf, type Preflight } from './use-preflights'

interface RepoFindingsProps {
  repo: RepoStatus
  preflight: Preflight
  heading: ReactNode
  show: 'all' | 'problems' | 'none'
}

export function RepoFindings({ repo, preflight, heading, show }: RepoFindingsProps): ReactElement {
  return (
    <div className={styles.repo}>
      <div className={styles.repoHead}>
        {heading}
        <PreflightSummary preflight={preflight} />
      </div>
      {show !== 'none' && (
        <Findings repo={repo} findings={show === 'all' ? preflight.findings : problemsOf(preflight)} />
      )}
    </div>
  )
}
