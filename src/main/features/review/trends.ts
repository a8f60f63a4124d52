import type { CallOutput } from '@shared/contract'
import { addUsage, UNKNOWN_USAGE } from '@shared/model/agent'
import type { IterationRow } from '@shared/model/iteration'
import type { Trends } from '@shared/model/review'
import { HistoryQueries } from '@main/adapters/storage/history-queries'
import type { Engine } from '@main/engine'
import { idsOf, reposIn } from './lookup'

const CHARTED_ITERATIONS = 500
const EXPORT_PAGE_ROWS = 2000
const RECENT = 5
const EARLIER = 20
const SLOWING_RATIO = 1.5

const workedMs = ({ startedAt, endedAt }: IterationRow): number =>
  Date.parse(endedAt ?? startedAt) - Date.parse(startedAt)

export function buildTrends(engine: Engine, repoId?: string): Trends {
  const queries = new HistoryQueries(engine.store)
  const repoIds = idsOf(reposIn(engine, repoId))
  const finished = repoIds.map((id) =>
    queries
      .page([id], {}, Infinity, CHARTED_ITERATIONS)
      .filter(({ verdict }) => verdict !== null)
      .reverse(),
  )
  const rows = finished
    .flat()
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt))
    .slice(-CHARTED_ITERATIONS)
  return {
    iterations: rows.map((row) => {
      const { repoId, iteration, taskId, verdict, startedAt, tokens, costUsd } = row
      return { repoId, iteration, taskId, verdict, startedAt, tokens, costUsd, workedMs: workedMs(row) }
    }),
    tasks: byTask(rows),
    agents: queries.passRates(repoIds),
    slowing: finished.flatMap(slowing),
  }
}

export function exportMetrics(engine: Engine, repoId: string | undefined, from: number): CallOutput<'trends.export'> {
  const repos = new Map(reposIn(engine, repoId).map(({ id, path }) => [id, path]))
  const rows = new HistoryQueries(engine.store).recorded([...repos.keys()], from, EXPORT_PAGE_ROWS)
  const lines = rows.map((row) => {
    const {
      iteration,
      runId,
      taskId,
      attempt,
      agent,
      model,
      verdict,
      startedAt,
      endedAt,
      tokens,
      costUsd,
      linesAdded,
      linesRemoved,
    } = row
    return `${JSON.stringify({
      ...{ repo: repos.get(row.repoId), iteration, runId, taskId, attempt, agent, model, verdict, startedAt, endedAt },
      ...{ workedMs: workedMs(row), tokens, costUsd, linesAdded, linesRemoved, commits: row.commits.length },
      ...{ flags: row.flags.map(({ kind }) => kind), review: row.review?.decision ?? null },
    })}\n`
  })
  return { text: lines.join(''), next: rows.length < EXPORT_PAGE_ROWS ? null : (rows.at(-1)?.position ?? null) }
}

function byTask(rows: IterationRow[]): Trends['tasks'] {
  const tasks = new Map<string, Trends['tasks'][number]>()
  for (const row of rows) {
    const { repoId, taskId, title } = row
    if (taskId === null) continue
    const key = JSON.stringify([repoId, taskId])
    const sum = tasks.get(key) ?? { iterations: 0, workedMs: 0, ...UNKNOWN_USAGE }
    const done = row.credited.includes(taskId) && row.asideRef === null && row.review?.decision !== 'rejected'
    tasks.set(key, {
      repoId,
      taskId,
      title,
      done,
      iterations: sum.iterations + 1,
      workedMs: sum.workedMs + workedMs(row),
      ...addUsage(sum, row),
    })
  }
  return [...tasks.values()]
}

/** Only accepted work is compared: a crash or a refusal says nothing about pace. */
function slowing(rows: IterationRow[]): Trends['slowing'] {
  const times = rows.filter(({ verdict }) => verdict === 'verified' || verdict === 'unverified').map(workedMs)
  if (!rows[0] || times.length < 2 * RECENT) return []
  const [earlierMs, recentMs] = [median(times.slice(-RECENT - EARLIER, -RECENT)), median(times.slice(-RECENT))]
  return recentMs > earlierMs * SLOWING_RATIO ? [{ repoId: rows[0].repoId, earlierMs, recentMs }] : []
}

function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0
}
