import {
  CircleHelp,
  GitBranch,
  Globe,
  KeyRound,
  OctagonAlert,
  SquareParking,
  TriangleAlert,
  X,
  type LucideIcon,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { besideButtons } from '@shared/choices'
import { dotted, formatAgo, MINUTE_MS, plural } from '@shared/format'
import { AGENT_LABELS, INBOX_LABELS } from '@shared/labels'
import type { InboxItem } from '@shared/model/inbox'
import { routes } from '@shared/routes'
import { shownId } from '@shared/task-names'
import { client, useAction, useRepo } from '../../client'
import { hrefOf, withQuery } from '../../router'
import { Card, IconButton, Mark, Sentence, toast, useNow, AgentText } from '../../ui'
import { InboxActions } from './inbox-actions'
import styles from './inbox-card.module.css'

const ICONS: Record<InboxItem['kind'], LucideIcon> = {
  decide: CircleHelp,
  blocked: OctagonAlert,
  parked: SquareParking,
  host: Globe,
  login: KeyRound,
  account: KeyRound,
  'held-up': GitBranch,
  warning: TriangleAlert,
}

function afterDismissal({ taskId, parked }: InboxItem): string {
  if (taskId === null) return 'Dismissed. The next run tries again, with no answer.'
  const task = shownId(taskId) ?? 'The task'
  return parked
    ? `Dismissed. ${task} stays parked until you let it go on the board.`
    : `Dismissed. ${task} stays open, and the next run tries it with no answer.`
}

export function InboxCard({ item }: { item: InboxItem }): ReactElement {
  const { id, kind, taskId, iteration, dependants, text } = item
  const repo = useRepo(item.repoId)
  const now = useNow(MINUTE_MS / 4)
  const dismiss = useAction(async () => {
    await client.call('inbox.dismiss', { id })
    if (kind === 'decide' || kind === 'blocked' || kind === 'parked')
      toast(afterDismissal(item), { undo: () => client.call('inbox.reopen', { id }) })
  })
  const subject = repo?.name ?? (item.agent ? AGENT_LABELS[item.agent] : 'Nightloop')
  const isAgentText = kind === 'decide' || kind === 'blocked'
  return (
    <Card
      tone="attention"
      aria-label={dotted(INBOX_LABELS[kind], subject, shownId(taskId), item.host)}
      className={styles.card}
    >
      <div className={styles.head}>
        <Mark tone="attention" icon={ICONS[kind]}>
          {INBOX_LABELS[kind]}
        </Mark>
        {repo ? (
          <a className={styles.subject} href={hrefOf(withQuery(routes.repo(repo.id), { task: taskId }))}>
            <span className="truncate">{repo.name}</span>
            {shownId(taskId) && ` · ${taskId}`}
          </a>
        ) : (
          <strong>{subject}</strong>
        )}
        <span className={styles.meta}>
          {dotted(
            formatAgo(item.createdAt, now),
            dependants > 0 && `${plural(dependants, 'task waits', 'tasks wait')} on it`,
          )}
        </span>
        {repo && iteration !== null && (
          <a className="link" href={hrefOf(routes.iteration(repo.id, iteration))}>
            See what it did
          </a>
        )}
        {kind !== 'host' && kind !== 'warning' && (
          <IconButton size="sm" icon={X} label="Dismiss" onPress={() => dismiss.run()} />
        )}
      </div>
      <div className={styles.text} tabIndex={text.length > 300 || text.includes('\n') ? 0 : undefined}>
        {isAgentText ? (
          <AgentText>{kind === 'decide' ? besideButtons(text) : text}</AgentText>
        ) : (
          <Sentence>{text}</Sentence>
        )}
      </div>
      <InboxActions item={item} />
    </Card>
  )
}
