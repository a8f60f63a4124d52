import { useState, type ReactNode } from 'react'
import type { RepoStatus } from '@shared/model/status'
import { Callout, Checkbox } from '../../ui'
import { warningOn, type Preflight } from '../preflight/use-preflights'

const names = new Intl.ListFormat('en')

/** Asks in so many words before a run that may be billed by use, or that nothing confines. */
export function useConsent(
  repos: RepoStatus[],
  preflightOf: (repoId: string) => Preflight,
): { given: boolean; questions: ReactNode } {
  const [agreed, setAgreed] = useState<Record<string, boolean>>({})
  const real = repos.filter((repo) => !repo.demo)
  const questions = [
    {
      concerns: real.filter((repo) => warningOn(preflightOf(repo.id), 'billing')),
      risk: 'may be billed by use',
      consent: 'Start even though it may cost money',
    },
    {
      concerns: real.filter((repo) => repo.sandbox === 'none'),
      risk: 'will run with no sandbox: the agent can read and change whatever you can',
      consent: 'Start without a sandbox',
    },
  ]
    .filter(({ concerns }) => concerns.length > 0)
    .map(({ concerns, risk, consent }) => ({
      title: `${names.format(concerns.map((repo) => repo.name))} ${risk}.`,
      consent,
    }))
  return {
    given: questions.every(({ title }) => agreed[title]),
    questions: questions.map(({ title, consent }) => (
      <Callout key={consent} tone="attention" title={title}>
        <Checkbox isSelected={agreed[title] ?? false} onChange={(yes) => setAgreed({ ...agreed, [title]: yes })}>
          {consent}
        </Checkbox>
      </Callout>
    )),
  }
}
