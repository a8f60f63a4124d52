import { useState, type ReactNode } from 'react'
import type { RepoStatus } from '@shared/model/status'
import { Callout, Checkbox } from '../../ui'
import { warningOn, type Preflight } from '../preflight/use-preflights'

const MAX_NAMED = 6

function nameAll(repos: RepoStatus[]): string {
  return repos.length > MAX_NAMED
    ? `${repos.length} repositories`
    : new Intl.ListFormat('en').format(repos.map((repo) => repo.name))
}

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
      // Consent covers these repositories only: when another joins them, it is asked for again.
      key: [consent, ...concerns.map((repo) => repo.id)].join(),
      title: `${nameAll(concerns)} ${risk}.`,
      consent,
    }))
  return {
    given: questions.every(({ key }) => agreed[key]),
    questions: questions.map(({ key, title, consent }) => (
      <Callout key={consent} tone="attention" title={title}>
        <Checkbox isSelected={agreed[key] ?? false} onChange={(yes) => setAgreed({ ...agreed, [key]: yes })}>
          {consent}
        </Checkbox>
      </Callout>
    )),
  }
}
