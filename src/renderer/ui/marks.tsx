import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleMinus,
  CirclePause,
  CircleStop,
  CircleX,
  Clock,
  createLucideIcon,
  Hourglass,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { VisuallyHidden } from 'react-aria-components'
import { verdictLabel } from '@shared/labels'
import type { IterationRow, Verdict } from '@shared/model/iteration'
import type { RepoState, RepoStatus } from '@shared/model/status'
import styles from './marks.module.css'
import type { Tone } from './tone'

export interface Look {
  tone: Tone
  icon: LucideIcon
}

const Lit = createLucideIcon('lit', [
  ['circle', { key: 'halo', cx: '12', cy: '12', r: '11', fill: 'currentColor', stroke: 'none', opacity: '0.28' }],
  ['circle', { key: 'core', cx: '12', cy: '12', r: '6', fill: 'currentColor', stroke: 'none' }],
])

const VERDICT_LOOKS: Record<Verdict, Look> = {
  verified: { tone: 'verified', icon: CircleCheck },
  unverified: { tone: 'neutral', icon: CircleDashed },
  rejected: { tone: 'rejected', icon: CircleX },
  blocked: { tone: 'attention', icon: CircleHelp },
  failed: { tone: 'rejected', icon: CircleAlert },
  interrupted: { tone: 'neutral', icon: CircleStop },
  'no-progress': { tone: 'neutral', icon: CircleMinus },
}

const STATE_LOOKS: Record<RepoState, Look> = {
  idle: { tone: 'neutral', icon: Circle },
  queued: { tone: 'neutral', icon: Clock },
  running: { tone: 'running', icon: Lit },
  waiting: { tone: 'neutral', icon: Hourglass },
  paused: { tone: 'neutral', icon: CirclePause },
  'needs-you': { tone: 'attention', icon: CircleHelp },
}

/** A null verdict is an iteration that still runs. */
export function verdictLook(verdict: Verdict | null, asks?: IterationRow['asks']): Look & { label: string } {
  return { ...(verdict ? VERDICT_LOOKS[verdict] : STATE_LOOKS.running), label: verdictLabel({ verdict, asks }) }
}

/** An idle repository is green only when every one of its tasks is verified. */
export function repoLook({ state, problem, done, verified, total, lastEnding }: RepoStatus): Look {
  if (state !== 'idle') return STATE_LOOKS[state]
  if (problem) return { tone: 'attention', icon: TriangleAlert }
  if (total === 0 || done < total) return STATE_LOOKS.idle
  return verified === total && lastEnding?.outcome === 'complete' ? VERDICT_LOOKS.verified : VERDICT_LOOKS.unverified
}

interface MarkProps extends Look {
  /** Keeps the words for screen readers and the tooltip only. */
  iconOnly?: boolean
  children: ReactNode
}

/** A state as a colour, an icon and words. */
export function Mark({ tone, icon: Icon, iconOnly, children }: MarkProps): ReactElement {
  return (
    <span className={styles.mark} data-tone={tone} title={typeof children === 'string' ? children : undefined}>
      <Icon size={14} strokeWidth={2.25} aria-hidden />
      {iconOnly ? (
        <VisuallyHidden elementType="span">{children}</VisuallyHidden>
      ) : (
        <span className="truncate">{children}</span>
      )}
    </span>
  )
}

export function VerdictMark({
  verdict,
  asks,
  iconOnly,
}: Pick<IterationRow, 'verdict' | 'asks'> & { iconOnly?: boolean }): ReactElement {
  const { label, ...look } = verdictLook(verdict, asks)
  return (
    <Mark {...look} iconOnly={iconOnly}>
      {label}
    </Mark>
  )
}

export function StateMark({ repo, iconOnly }: { repo: RepoStatus; iconOnly?: boolean }): ReactElement {
  return (
    <Mark {...repoLook(repo)} iconOnly={iconOnly}>
      {repo.activity}
    </Mark>
  )
}
