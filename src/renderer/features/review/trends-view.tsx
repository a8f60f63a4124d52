import { ChartColumn, Download, TrendingUp } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { formatDuration, formatTokens, formatUsd } from '@shared/format'
import type { Trends } from '@shared/model/review'
import { client, useAction, useCall, useOverview } from '../../client'
import { Button, Callout, EmptyState, ErrorState, LoadingState, Page, Row, VerdictMark } from '../../ui'
import { IterationChart } from './iteration-chart'
import { RepoSelect } from './repo-select'
import { saveFile } from './save-file'
import { PassRates, TaskCosts } from './trend-tables'
import styles from './trends.module.css'

async function exportMetrics(repoId?: string): Promise<void> {
  const parts: string[] = []
  let from: number | null = 0
  while (from !== null) {
    const page: { text: string; next: number | null } = await client.call('trends.export', { repoId, from })
    parts.push(page.text)
    from = page.next
  }
  saveFile('nightloop-iterations.jsonl', parts)
}

function Figures({ trends: { iterations, tasks, agents, slowing } }: { trends: Trends }): ReactElement {
  const { repos } = useOverview()
  const nameOf = (repoId: string): string => repos.find(({ id }) => id === repoId)?.name ?? 'A removed repository'
  if (iterations.length === 0) {
    return (
      <EmptyState icon={ChartColumn} title="No iteration has ended yet">
        After a run, this shows what each iteration and task took, and which agent gets it right the first time.
      </EmptyState>
    )
  }
  const chart = { points: iterations, nameOf }
  return (
    <>
      {slowing.map(({ repoId, earlierMs, recentMs }) => (
        <Callout key={repoId} tone="attention" icon={TrendingUp} title={`${nameOf(repoId)} is slowing down`}>
          Its latest iterations take about {formatDuration(recentMs)}, up from {formatDuration(earlierMs)}. Look for a
          long progress log, slow checks or tasks that are too large.
        </Callout>
      ))}
      <div className={styles.charts}>
        <IterationChart
          {...chart}
          title="Time per iteration"
          valueOf={(point) => point.workedMs}
          format={formatDuration}
        />
        {iterations.some(({ costUsd }) => costUsd !== null) ? (
          <IterationChart {...chart} title="Cost per iteration" valueOf={(point) => point.costUsd} format={formatUsd} />
        ) : (
          <IterationChart
            {...chart}
            title="Tokens per iteration"
            valueOf={(point) => point.tokens}
            format={formatTokens}
          />
        )}
      </div>
      <Row className={styles.legend}>
        {[...new Set(iterations.map(({ verdict }) => verdict))].map((verdict) => (
          <VerdictMark key={verdict} verdict={verdict} />
        ))}
      </Row>
      {agents.length > 0 && <PassRates agents={agents} />}
      {tasks.length > 0 && <TaskCosts tasks={tasks} nameOf={nameOf} />}
    </>
  )
}

export function TrendsView(): ReactElement {
  const [repoId, setRepoId] = useState<string>()
  const { data, error, reload } = useCall('trends.get', { repoId })
  const save = useAction(() => exportMetrics(repoId))
  return (
    <Page>
      <Row>
        <RepoSelect value={repoId} onChange={setRepoId} />
        <Button
          icon={Download}
          isDisabled={!data?.iterations.length}
          isPending={save.pending}
          onPress={() => save.run()}
        >
          Export as JSON Lines
        </Button>
      </Row>
      {data ? <Figures trends={data} /> : error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />}
    </Page>
  )
}
