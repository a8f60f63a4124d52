import { useState, type ReactElement } from 'react'
import { describeOpen, startable } from '@shared/counts'
import { messageOf } from '@shared/errors'
import { listed } from '@shared/format'
import { GlobalSettings } from '@shared/model/settings'
import type { RepoStatus } from '@shared/model/status'
import { client, useOverview } from '../../client'
import { Callout, Checkbox, TextField } from '../../ui'
import { RepoFindings } from '../preflight/repo-findings'
import { usePreflights } from '../preflight/use-preflights'
import { CLOCK, DOLLARS, NUMBER } from '../settings/codecs'
import { ContinueOnBlock, StartFrame } from './start-frame'
import styles from './start.module.css'
import { describeDeadline, useLimit } from './use-limit'

const { shape } = GlobalSettings

export function StartAll(): ReactElement {
  const { repos, settings } = useOverview()
  // The choice stays as it was offered, and each one's counts stay live.
  const [offered] = useState(() => startable(repos).map(({ id }) => id))
  const [leftOut, setLeftOut] = useState<Record<string, boolean>>({})
  const waiting = repos.filter(({ id, run }) => offered.includes(id) && !run)
  const chosen = waiting.filter((repo) => !leftOut[repo.id])
  const preflightOf = usePreflights(offered, true)
  const concurrency = useLimit<number | null>(settings.concurrency, NUMBER, shape.concurrency)
  const dollars = useLimit(settings.maxCostUsd, DOLLARS, shape.maxCostUsd)
  const until = useLimit(settings.until, CLOCK, shape.until)
  // The preflight names these for the saved budget, and knows nothing of one that is only typed.
  const unpriced = chosen.filter((repo) => repo.unpriced?.length)
  const [continues, setContinues] = useState(true)

  const start = async (): Promise<void> => {
    const night = {
      concurrency: concurrency.value ?? settings.concurrency,
      maxCostUsd: dollars.value,
      until: until.value,
    }
    await client.call('settings.setGlobal', { settings: night })
    const problems: string[] = []
    for (const repo of chosen) {
      await client
        .call('runs.start', { repoId: repo.id, overrides: { onBlock: continues ? 'continue' : 'stop' } })
        .catch((error: unknown) => problems.push(`${repo.name} did not start. ${messageOf(error)}`))
    }
    if (problems.length > 0) throw new Error(problems.join('\n'))
  }
  const heading = (repo: RepoStatus): ReactElement => (
    <Checkbox isSelected={!leftOut[repo.id]} onChange={(selected) => setLeftOut({ ...leftOut, [repo.id]: !selected })}>
      <span>
        <strong>{repo.name}</strong> {repo.total > 0 && <span className={styles.count}>{describeOpen(repo)}</span>}
      </span>
    </Checkbox>
  )
  return (
    <StartFrame
      title="Start the night"
      description="These limits are shared by all repositories, and kept for later nights."
      repos={chosen}
      preflightOf={preflightOf}
      isValid={[concurrency, dollars, until].every((limit) => limit.value !== undefined)}
      onStart={start}
    >
      <div className={styles.limits}>
        <TextField {...concurrency.field} label="Agents at a time" autoFocus />
        <TextField {...dollars.field} label="Budget for the night" placeholder="None" />
        <TextField
          {...until.field}
          label="Nothing new after"
          description={describeDeadline(until.value)}
          placeholder="No deadline"
        />
      </div>
      {dollars.value && settings.maxCostUsd === null && unpriced.length > 0 ? (
        <Callout tone="attention" title={`The budget cannot count ${listed(unpriced.map(({ name }) => name))}`}>
          No cost is reported by {listed([...new Set(unpriced.flatMap((repo) => repo.unpriced ?? []))])}, so only the
          iteration cap or a deadline limits the spending there.
        </Callout>
      ) : null}
      <ContinueOnBlock isSelected={continues} onChange={setContinues} />
      <RepoFindings repos={waiting} preflightOf={preflightOf} headingOf={heading} leftOut={leftOut} />
      {offered.length === 0 && (
        <p className="dim">No idle repository has a task that can start. Add tasks on a board, or answer the Inbox.</p>
      )}
    </StartFrame>
  )
}
