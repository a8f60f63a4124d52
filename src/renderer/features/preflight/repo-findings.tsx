import type { ReactElement, ReactNode } from 'react'
import type { PreflightFinding } from '@shared/contract/setup'
import type { RepoStatus } from '@shared/model/status'
import { Finding, PreflightSummary } from './findings'
import styles from './findings.module.css'
import { isSameFinding, sharedProblems, type SharedProblem } from './shared-problems'
import { problemsOf, type Preflight } from './use-preflights'

function Shared({ problems, total }: { problems: SharedProblem<RepoStatus>[]; total: number }): ReactElement {
  return (
    <section className={styles.repo} aria-label="In several repositories">
      <h3>In several repositories</h3>
      <ul className={styles.findings}>
        {problems.map(({ finding, repos }, index) => (
          <Finding
            key={index}
            finding={finding}
            repos={repos}
            where={repos.length === total ? 'In each one below' : `In ${repos.map(({ name }) => name).join(', ')}`}
          />
        ))}
      </ul>
    </section>
  )
}

interface RepoFindingsProps {
  repos: RepoStatus[]
  preflightOf: (repoId: string) => Preflight
  headingOf: (repo: RepoStatus) => ReactNode
  /** Lists every finding under its own repository, also what is fine. */
  inFull?: boolean
  /** By id, the repositories that show only their heading. */
  leftOut?: Record<string, boolean>
}

/** What the preflight found in each repository. A problem that several have is told once, above them. */
export function RepoFindings({ repos, preflightOf, headingOf, inFull, leftOut }: RepoFindingsProps): ReactElement {
  const problemsIn = ({ id }: RepoStatus): PreflightFinding[] => problemsOf(preflightOf(id))
  const shared = inFull ? [] : sharedProblems(repos, problemsIn)
  const listedFor = (repo: RepoStatus): PreflightFinding[] =>
    inFull
      ? preflightOf(repo.id).findings
      : problemsIn(repo).filter((own) => !shared.some(({ finding }) => isSameFinding(finding, own)))
  return (
    <div className={styles.repos}>
      {shared.length > 0 && <Shared problems={shared} total={repos.length} />}
      {repos.map((repo) => (
        <div key={repo.id} className={styles.repo}>
          <div className={styles.repoHead}>
            {headingOf(repo)}
            <PreflightSummary preflight={preflightOf(repo.id)} />
          </div>
          <ul className={styles.findings}>
            {!leftOut?.[repo.id] &&
              listedFor(repo).map((finding, index) => <Finding key={index} finding={finding} repos={[repo]} />)}
          </ul>
        </div>
      ))}
    </div>
  )
}
