import { Flag, Play, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { dotted, formatTime, plural } from '@shared/format'
import { endingLabel } from '@shared/labels'
import type { Outcome } from '@shared/model/run'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { client, useAction, useOverview } from '../../client'
import { withQuery } from '../../router'
import { Button, Callout, IconButton, LinkButton, repoLook, Sentence, type Tone } from '../../ui'
import { openLogin } from '../consoles/store'
import { InboxList } from '../inbox/inbox-list'
import { openPreflight } from '../preflight/store'
import styles from './repo-notices.module.css'
import { useHiddenEndings } from './store'
import { WaitingNotes } from './waiting-notes'

const TONES: Partial<Record<Outcome, Tone>> = {
  stopped: 'neutral',
  'max-iterations': 'neutral',
  budget: 'neutral',
  'sandbox-error': 'rejected',
  'plan-error': 'rejected',
  internal: 'rejected',
}

function NextStep({ repo, outcome }: { repo: RepoStatus; outcome: Outcome }): ReactElement {
  const history = (
    <LinkButton size="sm" to={routes.repo(repo.id, 'history')}>
      See the history
    </LinkButton>
  )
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
    case 'budget': {
      const limit = repo.lastEnding?.limit
      // A run's own deadline came from its start dialog, a flag or a schedule: no page of settings need show it.
      if (limit === 'deadline') return history
      const page = limit?.startsWith('shared')
        ? routes.settings
        : withQuery(routes.repo(repo.id, 'settings'), { section: 'limits' })
      return (
        <LinkButton size="sm" to={page}>
          See the limits
        </LinkButton>
      )
    }
    default:
      return history
  }
}

function Extend({ repoId, label }: { repoId: string; label: string }): ReactElement {
  const extend = useAction(() => client.call('runs.extend', { repoId }))
  return (
    <Button size="sm" icon={Play} isPending={extend.pending} onPress={() => extend.run()}>
      {label}
    </Button>
  )
}

function Unconfirmed({ repoId }: { repoId: string }): ReactElement {
  const confirm = useAction(() => client.call('runs.confirmNoSandbox', { repoId }))
  const button = (
    <Button size="sm" isPending={confirm.pending} onPress={() => confirm.run()}>
      Allow it without a sandbox
    </Button>
  )
  return (
    <Callout tone="attention" title="Its schedule will not start it yet" actions={button}>
      With no sandbox, the agent can read and change whatever you can.
    </Callout>
  )
}

/** Why the last run ended, until the user closes it or the next run begins. */
function LastEnding({ repo }: { repo: RepoStatus }): ReactElement | null {
  const hiddenAt = useHiddenEndings((hidden) => hidden[repo.id])
  if (repo.run || !repo.lastEnding || repo.lastEnding.at === hiddenAt) return null
  const { outcome, message, iterations, at } = repo.lastEnding
  const tone = outcome === 'complete' ? repoLook(repo).tone : (TONES[outcome] ?? 'attention')
  const title = (
    <>
      {endingLabel(repo.lastEnding)}{' '}
      <span className={styles.when}>
        {dotted(`last run, ended ${formatTime(at)}`, plural(iterations, 'iteration'))}
      </span>
    </>
  )
  const actions = (
    <>
      {repo.extension && <Extend repoId={repo.id} label={repo.extension} />}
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
      {repo.unconfirmed && <Unconfirmed repoId={repo.id} />}
      <WaitingNotes repo={repo} />
    </div>
  )
}
