import { ChevronRight, CircleCheck, CircleX, TimerOff } from 'lucide-react'
import type { ReactElement } from 'react'
import { formatDuration } from '@shared/format'
import type { CheckResult } from '@shared/model/iteration'
import { describeCounts } from '@shared/model/test-results'
import { Badge, Mark, type Look } from '../../ui'
import styles from './evidence.module.css'

const LOOKS: Record<CheckResult['status'], Look & { children: string }> = {
  passed: { tone: 'verified', icon: CircleCheck, children: 'Passed' },
  failed: { tone: 'rejected', icon: CircleX, children: 'Failed' },
  'timed-out': { tone: 'rejected', icon: TimerOff, children: 'Timed out' },
}

/** A failure's cause is usually at the end. */
function showEnd(output: HTMLElement | null): void {
  output?.scrollTo({ top: output.scrollHeight })
}

export function Checks({
  checks,
  failedBefore = [],
}: {
  checks: CheckResult[]
  failedBefore?: string[]
}): ReactElement {
  const firstFailure = checks.find(({ status, command }) => status !== 'passed' && !failedBefore.includes(command))
  return (
    <ul>
      {checks.map((check, index) => (
        <li key={index}>
          <details className={styles.check} open={check === firstFailure && !check.tests?.failed}>
            <summary>
              <Mark {...LOOKS[check.status]} iconOnly={check.status === 'passed'} />
              <code className="truncate" title={check.command}>
                {check.command}
              </code>
              {check.status !== 'passed' && failedBefore.includes(check.command) && <Badge>Failed before too</Badge>}
              <span className={styles.took}>
                <span className={styles.counts}>{check.tests ? describeCounts(check.tests) : 'Exit code only'} · </span>
                {formatDuration(check.durationMs)}
              </span>
              <ChevronRight size={14} aria-hidden />
            </summary>
            <pre ref={showEnd} tabIndex={0} role="group" aria-label={`Output of ${check.command}`}>
              {check.output || 'It printed nothing.'}
            </pre>
          </details>
        </li>
      ))}
    </ul>
  )
}
