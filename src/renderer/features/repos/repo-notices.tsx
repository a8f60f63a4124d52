import { Flag, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { dotted, formatTime, plural } from '@shared/format'
import { OUTCOME_LABELS } from '@shared/labels'
import type { Outcome } from '@shared/model/run'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { useOverview } from '../../client'
import { withQuery } from '../../router'
import { Button, Callout, IconButton, LinkButton, repoLook, Sentence, type Tone } from '../../ui'
import { openLogin } from '../consoles/store'
import { InboxList } from '../inbox/inbox-list'
import { openPreflight } from '../preflight/store'
import styles from './repo-notices.module.css'
import { useHiddenEndings } from './store'

const TONES: Partial<Record<Outcome, Tone>> = {
  stopped: 'neutral',
  'max-iterations': 'neutral',
  budget: 'neutral',
  'sandbox-error': 'rejected',
  'plan-error': 'rejected',
  internal: 'rejected',
}

function NextStep({ repo, outcome }: { repo: RepoStatus; outcome: Outcome }): ReactElement {
  switch (outcome) {
    case 'complete':
      return (
        <LinkButton size="sm" to={routes.review}>
          Review the work
        </LinkButton>
      )
    case 'login-needed':
      return (
        <Button size="sm" onPress={() => openLogin(repo.agent, repo.id)}>
          Log in
        </Button>
      )
    case 'sandbox-error':
    case 'plan-error':
    case 'usage':
      return (
        <Button size="sm" onPress={() => openPreflight(repo.id)}>
          Run the preflight
        </Button>
      )
    case 'budget':
      return (
        <LinkButton size="sm" to={withQuery(routes.repo(repo.id, 'settings'), { section: 'limits' })}>
          See the limits
        </LinkButton>
      )
    default:
      return (
        <LinkButton size="sm" to={routes.repo(repo.id, 'history')}>
          See the history
        </LinkButton>
      )
  }
}

/** Why the last run ended, until the user closes it or the next run begins. */
function LastEnding({ repo }: { repo: RepoStatus }): ReactElement | null {
  const hiddenAt = useHiddenEndings((hidden) => hidden[repo.id])
  if (repo.run || !repo.lastEnding || repo.lastEnding.at === hiddenAt) return null
  const { outcome, message, iterations, at } = repo.lastEnding
  const tone = outcome === 'complete' ? repoLook(repo).tone : (TONES[outcome] ?? 'attention')
  const title = (
    <>
      {OUTCOME_LABELS[outcome]}{' '}
      <span className={styles.when}>
        {dotted(`last run, ended ${formatTime(at)}`, plural(iterations, 'iteration'))}
      </span>
    </>
  )
  const actions = (
    <>
      <NextStep repo={repo} outcome={outcome} />
      <IconButton size="sm" icon={X} label="Hide this" onPress={() => useHiddenEndings.setState({ [repo.id]: at })} />
    </>
  )
  return (
    <Callout tone={tone} icon={tone === 'neutral' ? Flag : undefined} title={title} actions={actions}>
      <Sentence>{message}</Sentence>
    </Callout>
  )
}

/** The one thing that matters most about a repository right now. */
export function RepoNotices({ repo }: { repo: RepoStatus }): ReactElement {
  const items = useOverview().inbox.filter((item) =>
    item.repoId ? item.repoId === repo.id : repo.run && item.agent === repo.agent,
  )
  return (
    <div className={styles.notices}>
      {items.length > 0 ? <InboxList items={items} limit={1} /> : <LastEnding repo={repo} />}
    </div>
  )
}
