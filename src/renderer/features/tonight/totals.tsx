import { CircleCheck, Coins, Flag, Undo2, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { totalCounts } from '@shared/counts'
import { dotted, formatRoughDuration, formatTokens, formatUsd, plural } from '@shared/format'
import type { IterationRow } from '@shared/model/iteration'
import { routes } from '@shared/routes'
import { useOverview } from '../../client'
import { hrefOf } from '../../router'
import { Progress, type Tone } from '../../ui'
import { countRejections, estimateMsLeft } from './night-figures'
import styles from './totals.module.css'

interface TotalProps {
  label: string
  icon: LucideIcon
  tone: Tone
  value: ReactNode
  of?: string | false
  note: string
  to: string
  children?: ReactNode
}

function Total({ label, icon: Icon, tone, value, of, note, to, children }: TotalProps): ReactElement {
  return (
    <a href={hrefOf(to)} className={styles.total} data-tone={tone}>
      <span className={styles.label}>
        {label}
        <Icon size={15} aria-hidden />
      </span>
      <span className={styles.value}>
        {value} {of && <small>{of}</small>}
      </span>
      <span className={styles.note} title={note}>
        {note}
      </span>
      {children && <span className={styles.meter}>{children}</span>}
    </a>
  )
}

function Tasks(): ReactElement {
  const { repos, settings } = useOverview()
  const { verified, done, total } = totalCounts(repos)
  const msLeft = estimateMsLeft(repos, settings.concurrency)
  const ahead = msLeft === null ? `${total - done} open` : `about ${formatRoughDuration(msLeft)} to go`
  return (
    <Total
      label="Tasks verified"
      icon={CircleCheck}
      tone={verified > 0 ? 'verified' : 'neutral'}
      value={verified}
      of={`of ${total}`}
      note={dotted(ahead, done > verified && `${done - verified} unverified`)}
      to={routes.review}
    >
      <Progress label="Tasks done" value={done} verified={verified} max={total} />
    </Total>
  )
}

function Spend(): ReactElement {
  const { repos, usage, settings } = useOverview()
  const { costUsd, tokens } = usage
  const unpriced = repos.filter((repo) => repo.usage.costUsd === null && repo.usage.tokens !== null).length
  const note = dotted(tokens !== null && formatTokens(tokens), unpriced > 0 && `${plural(unpriced, 'loop')} unpriced`)
  return (
    <Total
      label="Reported spend"
      icon={Coins}
      tone="neutral"
      value={costUsd === null ? <span className={styles.unknown}>Unknown</span> : formatUsd(costUsd)}
      of={costUsd !== null && settings.maxCostUsd !== null && `of ${formatUsd(settings.maxCostUsd)}`}
      note={note || 'none reported yet'}
      to={routes.settings}
    >
      {costUsd !== null && settings.maxCostUsd !== null && (
        <Progress label="Budget used" value={costUsd} max={settings.maxCostUsd} tone="running" />
      )}
    </Total>
  )
}

export function Totals({ iterations }: { iterations: IterationRow[] }): ReactElement {
  const flagged = iterations.filter((row) => row.flags.length > 0 && !row.review && row.verdict !== 'rejected')
  const { rejected, passedLater } = countRejections(iterations)
  return (
    <div className={styles.totals}>
      <Tasks />
      <Total
        label="Flagged"
        icon={Flag}
        tone={flagged.length > 0 ? 'attention' : 'neutral'}
        value={flagged.length}
        note={flagged[0]?.flags[0]?.message ?? 'nothing to look into'}
        to={routes.review}
      />
      <Total
        label="Rejected"
        icon={Undo2}
        tone={rejected > 0 ? 'rejected' : 'neutral'}
        value={rejected}
        note={rejected > 0 ? `${passedLater} of ${plural(rejected, 'attempt')} made good later` : 'none so far'}
        to={routes.review}
      />
      <Spend />
    </div>
  )
}
