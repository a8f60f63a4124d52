import { Check, CircleX, TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import type { PreflightFinding } from '@shared/contract/setup'
import { plural } from '@shared/format'
import type { RepoStatus } from '@shared/model/status'
import { Button, Mark, Row, Sentence, Spinner, type Look } from '../../ui'
import { openLogin } from '../consoles/store'
import styles from './findings.module.css'
import { RemedyButton } from './remedy-button'
import { problemsOf, type Preflight } from './use-preflights'

const LEVELS: Record<PreflightFinding['level'], Look & { word: string }> = {
  ok: { tone: 'running', icon: Check, word: 'Fine' },
  warning: { tone: 'attention', icon: TriangleAlert, word: 'Warning' },
  error: { tone: 'rejected', icon: CircleX, word: 'Problem' },
}

interface FindingProps {
  finding: PreflightFinding
  /** Those that it was found in. A fix is saved for all, and a login is made for the first. */
  repos: [RepoStatus, ...RepoStatus[]]
  /** Names the repositories, where it was found in several. */
  where?: string
}

export function Finding({ finding, repos, where }: FindingProps): ReactElement {
  const { topic, level, message, fix, remedy, agent } = finding
  const [repo] = repos
  return (
    <li>
      <Mark {...LEVELS[level]} iconOnly>
        {LEVELS[level].word}
      </Mark>
      <span className={styles.topic}>{topic}</span>
      <div className={styles.message}>
        <p>
          <Sentence>{message}</Sentence>
        </p>
        {fix && (
          <p className="dim">
            <Sentence>{fix}</Sentence>
          </p>
        )}
        {where && <p className={styles.where}>{where}</p>}
      </div>
      {remedy && <RemedyButton remedy={remedy} repoIds={repos.map(({ id }) => id)} />}
      {level !== 'ok' && topic.toLowerCase() === 'login' && (
        <Button size="sm" onPress={() => openLogin(agent ?? repo.agent, repo.id)}>
          Log in
        </Button>
      )}
    </li>
  )
}

/** A preflight in a few words: what it is doing, or the worst that it found. */
export function PreflightSummary({ preflight }: { preflight: Preflight }): ReactElement {
  if (preflight.doing !== null) {
    return (
      <Row className="dim">
        <Spinner size={14} />
        {preflight.doing}
      </Row>
    )
  }
  const problems = problemsOf(preflight)
  const errors = problems.filter((finding) => finding.level === 'error').length
  if (errors > 0) return <Mark {...LEVELS.error}>{plural(errors, 'problem')}</Mark>
  if (problems.length > 0) return <Mark {...LEVELS.warning}>{plural(problems.length, 'warning')}</Mark>
  return <Mark {...LEVELS.ok}>Ready</Mark>
}
