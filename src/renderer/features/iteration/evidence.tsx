import { ChevronRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { verdictLabel } from '@shared/labels'
import type { IterationRow } from '@shared/model/iteration'
import type { IterationDetail } from '@shared/model/review'
import { routes } from '@shared/routes'
import { hrefOf } from '../../router'
import { Card, Sentence, VerdictMark } from '../../ui'
import { Checks } from './checks'
import styles from './evidence.module.css'
import { Proof } from './proof'

function Attempts({ detail }: { detail: IterationDetail }): ReactElement {
  const attempts: IterationRow[] = [...detail.attempts, detail].sort((a, b) => a.iteration - b.iteration)
  return (
    <nav className={styles.attempts} aria-label="Attempts at this task">
      <span className="dim">Attempts at this task</span>
      {attempts.map(({ repoId, iteration, verdict, asks, reason }) => (
        <a
          key={iteration}
          href={hrefOf(routes.iteration(repoId, iteration))}
          title={verdict ? `${verdictLabel({ verdict, asks })}: ${reason}` : undefined}
          aria-current={iteration === detail.iteration || undefined}
        >
          #{iteration} <VerdictMark verdict={verdict} asks={asks} />
        </a>
      ))}
    </nav>
  )
}

/** What was asked for beside what was proved. Criteria carry no ticks: Nightloop runs checks, and does not judge them. */
export function Evidence({ detail }: { detail: IterationDetail }): ReactElement {
  const { criteria, checks, failedBefore, lastWords } = detail
  const failed = checks.some(({ status }) => status !== 'passed')
  return (
    <>
      <div className={styles.cards} data-stacked={failed || undefined}>
        {criteria.length > 0 && (
          <Card title="Acceptance criteria">
            <ul className={styles.criteria}>
              {criteria.map((criterion, index) => (
                <li key={index}>
                  <Sentence>{criterion}</Sentence>
                </li>
              ))}
            </ul>
          </Card>
        )}
        {checks.length > 0 && (
          <Card title="Checks run by Nightloop">
            <Checks checks={checks} failedBefore={failedBefore} />
          </Card>
        )}
      </div>
      <Proof detail={detail} />
      {lastWords.trim() && (
        <details className={styles.lastWords}>
          <summary>
            <span className="dim">The agent said</span>
            <span className="truncate">
              <Sentence>{lastWords}</Sentence>
            </span>
            <ChevronRight size={14} aria-hidden />
          </summary>
          <p>
            <Sentence>{lastWords}</Sentence>
          </p>
        </details>
      )}
      {detail.attempts.length > 0 && <Attempts detail={detail} />}
    </>
  )
}
