import { ChevronRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { plural } from '@shared/format'
import type { IterationDetail } from '@shared/model/review'
import {
  describeCounts,
  TEST_CHANGE_LABELS,
  titleOfTest,
  type OldTestFailure,
  type TestChange,
  type TestResult,
} from '@shared/model/test-results'
import { Badge, Card } from '../../ui'
import type { Tone } from '../../ui/tone'
import styles from './proof.module.css'

const TONES: Record<TestChange, Tone> = {
  'newly-failing': 'rejected',
  gone: 'attention',
  skipped: 'attention',
  flaky: 'attention',
  'still-failing': 'neutral',
  'newly-passing': 'verified',
  added: 'neutral',
}

function Output({ label, text }: { label: string; text: string }): ReactElement {
  return (
    <pre className={styles.output} tabIndex={0} role="group" aria-label={label}>
      {text}
    </pre>
  )
}

function Test({ test, open }: { test: TestResult; open: boolean }): ReactElement {
  const title = (
    <>
      <span>{titleOfTest(test)}</span>
      {test.name && <code className="dim">{test.file}</code>}
    </>
  )
  if (!test.output) return <div className={styles.test}>{title}</div>
  return (
    <details open={open}>
      <summary className={styles.test}>
        {title}
        <ChevronRight size={14} aria-hidden />
      </summary>
      <Output label={`Output of ${titleOfTest(test)}`} text={test.output} />
    </details>
  )
}

interface GroupProps {
  label: string
  tone: Tone
  count: number
  tests: TestResult[]
}

/** What needs attention is open from the start. */
function Group({ label, tone, count, tests }: GroupProps): ReactElement {
  return (
    <details className={styles.group} open={tone === 'rejected' || tone === 'attention'}>
      <summary>
        <Badge tone={tone}>{`${count} ${label.toLowerCase()}`}</Badge>
        <span className="truncate dim">{tests.map(titleOfTest).join(', ')}</span>
        <ChevronRight size={14} aria-hidden />
      </summary>
      <ul>
        {tests.map((test, index) => (
          <li key={index}>
            <Test test={test} open={tone === 'rejected' && index === 0} />
          </li>
        ))}
        {count > tests.length && <li className="dim">and {count - tests.length} more</li>}
      </ul>
    </details>
  )
}

function OldTest({ test }: { test: OldTestFailure }): ReactElement {
  const sides = [
    { label: 'Before', text: test.before },
    { label: 'Its failure on the new code', text: test.failure || 'It printed nothing.' },
    { label: 'Now', text: test.before === null ? null : (test.after ?? 'Nothing replaces it.') },
  ]
  return (
    <div className={styles.old}>
      <div className={styles.test}>
        <Badge tone="attention">Old version fails</Badge>
        <span>{titleOfTest(test)}</span>
      </div>
      <div className={styles.sides}>
        {sides.map(
          ({ label, text }) =>
            text !== null && (
              <div key={label}>
                <span className="dim">{label}</span>
                <Output label={`${titleOfTest(test)}: ${label}`} text={text} />
              </div>
            ),
        )}
      </div>
    </div>
  )
}

/** What the iteration proved, test by test. */
export function Proof({ detail: { proof, tests, checks } }: { detail: IterationDetail }): ReactElement | null {
  if (!proof || checks.length === 0) return null
  const { changes, oldTests, heldOut } = proof
  const named = (names: string[]): TestResult[] =>
    names.map((name) => ({ file: '', name, status: 'failed', output: '' }))
  const groups: GroupProps[] = [
    {
      label: 'held out and failing',
      tone: 'rejected',
      count: heldOut?.failed.length ?? 0,
      tests: named(heldOut?.failed ?? []),
    },
    ...changes.map((group) => ({ ...group, label: TEST_CHANGE_LABELS[group.change], tone: TONES[group.change] })),
    {
      label: 'held out, waiting for other tasks',
      tone: 'neutral',
      count: heldOut?.waiting.length ?? 0,
      tests: named(heldOut?.waiting ?? []),
    },
  ]
  const shown = groups.filter(({ count }) => count > 0)
  if (!tests && shown.length + oldTests.length === 0) {
    return (
      <p className="dim">
        No check reported single tests, so only exit codes count. To judge test by test, name a JUnit report in the
        settings.
      </p>
    )
  }
  return (
    <Card title="Tests" actions={tests && <span className="dim">{describeCounts(tests)}</span>}>
      {oldTests.map((test, index) => (
        <OldTest key={index} test={test} />
      ))}
      {shown.map((group) => (
        <Group key={group.label} {...group} />
      ))}
      {shown.length + oldTests.length === 0 && <p className="dim">No test was added, and none changed its result.</p>}
      {heldOut?.passed ? (
        <p className="dim">{plural(heldOut.passed, 'held-out test passes', 'held-out tests pass')}.</p>
      ) : null}
    </Card>
  )
}
