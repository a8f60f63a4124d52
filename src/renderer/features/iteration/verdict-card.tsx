import { Ban, Flag } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Finding, Verdict } from '@shared/model/iteration'
import type { IterationDetail } from '@shared/model/review'
import { wasRewound } from '@shared/rewound'
import { Sentence, verdictLook } from '../../ui'
import type { Jump } from '../diff/diff-options'
import styles from './evidence.module.css'

const MEANINGS: Record<Verdict, string> = {
  verified: 'Nightloop ran the checks itself, after the agent had finished.',
  unverified: 'The work was kept, but nothing proves that it is right. Read the changes yourself.',
  rejected: 'Nightloop did not count this work as done.',
  blocked: 'The agent could not go on without you.',
  failed: 'The agent did not get to the end of its work.',
  interrupted: 'It was stopped before it could be judged.',
  'no-progress': 'The agent ended without moving the plan on.',
}

interface FindingsProps {
  findings: Finding[]
  violations?: boolean
  /** The message that the card's heading has given already. */
  said: string
  onJump: (jump: Jump) => void
}

function Findings({ findings, violations, said, onJump }: FindingsProps): ReactElement[] {
  const Icon = violations ? Ban : Flag
  return findings.map(({ message, file, line }, index) => (
    <li key={index} data-tone={violations ? 'rejected' : 'attention'}>
      <Icon size={13} role="img" aria-label={violations ? 'Violation' : 'Flag'} />
      <span>
        {!(file && said === message) && <Sentence>{`${message} `}</Sentence>}
        {file && (
          <button type="button" className="link" onClick={() => onJump({ file, line })}>
            <code>{line === null ? file : `${file}:${line}`}</code>
          </button>
        )}
      </span>
    </li>
  ))
}

export function VerdictCard({
  detail,
  onJump,
}: {
  detail: IterationDetail
  onJump: (jump: Jump) => void
}): ReactElement {
  const { verdict, reason, violations, flags, asideRef } = detail
  const { tone, icon: Icon } = verdictLook(verdict)
  const redone = detail.attempts.find((other) => other.iteration > detail.iteration && other.verdict === 'verified')
  return (
    <section className={styles.verdict} data-tone={tone} aria-label="Verdict">
      <Icon size={18} aria-hidden />
      <div>
        <strong>{verdict ? <Sentence>{reason}</Sentence> : 'The agent is at work.'}</strong>
        <p className="dim">
          {verdict ? MEANINGS[verdict] : 'Nightloop checks its work when it ends.'}
          {verdict && detail.checks.length === 0 && ' No check was run.'}
          {asideRef &&
            ` ${wasRewound(detail) ? 'A rewind took the work off the branch, and kept it' : 'The work is off the branch, and kept'} so that you can restore it.`}
          {redone && ` The task was then verified in #${redone.iteration}.`}
        </p>
        {violations.length + flags.length > 0 && (
          <ul className={styles.findings}>
            <Findings violations findings={violations} said={reason} onJump={onJump} />
            <Findings findings={flags} said={reason} onJump={onJump} />
          </ul>
        )}
      </div>
    </section>
  )
}
