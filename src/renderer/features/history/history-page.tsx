import { History, SearchX } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import type { IterationRow } from '@shared/model/iteration'
import type { Run } from '@shared/model/run'
import { routes } from '@shared/routes'
import { navigate, useRoute, withQuery } from '../../router'
import { Button, EmptyState, ErrorState, LinkButton, LoadingState, usePhone } from '../../ui'
import { BackLink } from '../iteration/back-link'
import { IterationPane } from '../iteration/iteration-pane'
import { KeyHints } from '../iteration/key-hints'
import list from '../iteration/list.module.css'
import { useKeys } from '../iteration/use-keys'
import { VirtualList } from '../iteration/virtual-list'
import { HandOffMenu } from '../review/hand-off-menu'
import { Filters, filtersOf } from './filters'
import { HistoryExtras } from './history-extras'
import { HistoryRow, RunRow } from './history-rows'
import { RunPane } from './run-pane'
import { useHistory } from './use-history'

const HINTS = { move: ['J', 'K'], view: ['V'], filter: ['/'] }

type Item = { key: string; run: Run; row?: undefined } | { key: string; row: IterationRow }

function itemsOf(rows: IterationRow[], runs: Run[]): Item[] {
  const byId = new Map(runs.map((run) => [run.id, run]))
  return rows.flatMap((row, index): Item[] => {
    const run = row.runId !== rows[index - 1]?.runId && byId.get(row.runId)
    return [...(run ? [{ key: `run at ${row.iteration}`, run }] : []), { key: String(row.iteration), row }]
  })
}

export function HistoryPage({ repoId, iteration }: { repoId: string; iteration: number | null }): ReactElement {
  const { path, query } = useRoute()
  const [text, setText] = useState('')
  const isPhone = usePhone()
  const filters = filtersOf(query, text)
  const filtered = Object.values(filters).some(Boolean)
  const { data, error, reload, loadMore } = useHistory(repoId, filters)
  const items = useMemo(() => (data ? itemsOf(data.rows, data.runs) : []), [data])
  const rows = data?.rows ?? []

  // With none named, the newest at the time of opening stays, so that a running loop does not turn the page.
  const [opening, setOpening] = useState<number>()
  if (opening === undefined && rows[0]) setOpening(rows[0].iteration)
  const run = data?.runs.find(({ id }) => String(id) === query.get('run'))
  const selected = run ? undefined : (iteration ?? (isPhone ? undefined : opening))
  const current = items.findIndex((item) => (item.row ? item.row.iteration === selected : item.run === run))

  const kept = Object.fromEntries(['show', 'agent', 'task', 'tab'].map((name) => [name, query.get(name)]))
  const routeOf = (item: Item): string =>
    item.row
      ? withQuery(routes.iteration(repoId, item.row.iteration), kept)
      : withQuery(routes.repo(repoId, 'history'), { ...kept, run: item.run.id })
  const step = (by: 1 | -1): void => {
    const from = selected ?? (items[current + 1]?.row?.iteration ?? 0) + 1
    // Below the pages that have been loaded, the neighbour is the next number.
    const unlisted = !filtered && from < (data?.next ?? 0)
    const row =
      by < 0
        ? rows.find((other) => other.iteration < from)
        : rows.findLast((other) => other.iteration >= from + (run ? 0 : 1))
    const to = unlisted ? from + by : row?.iteration
    if (to) navigate(withQuery(routes.iteration(repoId, to), kept), { replace: true })
  }
  useKeys({ j: () => step(-1), k: () => step(1) })
  const filter = (change: Record<string, string | null>): void =>
    navigate(withQuery(path, { ...kept, ...change }), { replace: true })
  const clear = (): void => {
    setText('')
    filter({ show: null, agent: null, task: null })
  }

  if (data && rows.length === 0 && !filtered && iteration === null) {
    return (
      <EmptyState
        icon={History}
        title="Nothing has run here yet"
        actions={
          <>
            <LinkButton to={routes.repo(repoId)}>Open the board</LinkButton>
            <HistoryExtras repoId={repoId} />
          </>
        }
      >
        Start the loop, and each iteration appears here with its verdict, its changes and its transcript.
      </EmptyState>
    )
  }
  const pane = run ? (
    <RunPane key={run.id} run={run} />
  ) : (
    selected !== undefined && <IterationPane key={selected} repoId={repoId} iteration={selected} />
  )
  if (isPhone && pane) {
    return (
      <div className={list.columns}>
        <BackLink to={withQuery(routes.repo(repoId, 'history'), kept)}>All iterations</BackLink>
        {pane}
      </div>
    )
  }
  return (
    <div className={list.columns}>
      <div className={list.side}>
        <Filters
          query={query}
          onChange={filter}
          text={text}
          onText={setText}
          onSearch={() => navigate(withQuery(routes.search, { q: text, repo: repoId }))}
        />
        {!data && (error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />)}
        {data && rows.length === 0 && (
          <EmptyState
            icon={SearchX}
            title="No iteration matches"
            actions={<Button onPress={clear}>Clear the filters</Button>}
          />
        )}
        {rows.length > 0 && (
          <VirtualList label="Iterations" items={items} current={current} onNearEnd={loadMore}>
            {(item) => {
              const link = { to: routeOf(item), current: item === items[current] }
              return item.row ? <HistoryRow row={item.row} {...link} /> : <RunRow run={item.run} {...link} />
            }}
          </VirtualList>
        )}
        <HistoryExtras repoId={repoId}>
          <HandOffMenu repoId={repoId} />
        </HistoryExtras>
        <KeyHints hints={HINTS} />
      </div>
      {pane}
    </div>
  )
}
