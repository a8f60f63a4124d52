import type { Client } from '@shared/contract'
import { dotted, formatRoughDuration } from '@shared/format'
import type { RunEvent } from '@shared/model/run'
import { ActiveRun, type RepoStatus } from '@shared/model/status'
import { print, printError } from './print'
import { describeEvent } from './run-events'
import { startStatusLine } from './status-line'
import { indent, paint, type Span, textOf } from './text'

/** The agent's output has lines of its own for these. */
const IN_THE_OUTPUT: RunEvent['type'][] = ['baseline', 'iteration-started', 'iteration-ended']

export interface Progress {
  show(event: RunEvent): void
  stop(): void
}

/** Shows a run to a person: its events, below them what it is doing now, and if `verbose` the agent's output. */
export function showProgress(client: Client, verbose: boolean): Progress {
  let repo: RepoStatus | undefined
  let started = false
  const statusLine = startStatusLine(() => describeActivity(repo))
  const subscriptions: (() => void)[] = []

  function printLines(lines: Span[][]): void {
    statusLine.erase()
    for (const line of lines) print(...line)
  }

  /** Whole lines only, so that those of different lanes do not run into each other. */
  function followOutput(repoId: string, lane?: number): () => void {
    let unfinishedLine = ''
    const margin = lane === undefined ? [] : [paint('dim', `lane ${lane} │`)]
    return client.subscribe('terminal', { repoId, view: 'readable', lane }, ({ kind, text }) => {
      if (kind !== 'data') return
      const lines = (unfinishedLine + text).split('\n')
      unfinishedLine = lines.pop() ?? ''
      printLines(lines.filter((line) => textOf(line).trim()).map((line) => [...margin, indent(line, lane ? 1 : 3)]))
    })
  }

  function watch(repoId: string, lanes?: number): void {
    started = true
    if (process.stdout.isTTY) {
      subscriptions.push(
        client.subscribe('overview', {}, ({ repos }) => (repo = repos.find(({ id }) => id === repoId))),
      )
    }
    if (!verbose) return
    if (!lanes) subscriptions.push(followOutput(repoId))
    for (let lane = 1; lane <= (lanes ?? 0); lane++) subscriptions.push(followOutput(repoId, lane))
  }

  return {
    show(event) {
      if (event.type === 'run-started') watch(event.repoId, event.lanes)
      if (event.type === 'run-ended' && !started) {
        statusLine.erase()
        printError(event.message)
      } else if (!verbose || !IN_THE_OUTPUT.includes(event.type)) printLines(describeEvent(event))
    },
    stop() {
      for (const unsubscribe of subscriptions) unsubscribe()
      statusLine.stop()
    },
  }
}

function describeActivity(repo?: RepoStatus): string {
  if (!repo?.run) return 'Starting'
  const { current, startedAt, lanes } = ActiveRun.parse(repo.run)
  const since = current && lanes.length === 0 ? current.startedAt : startedAt
  return dotted(
    repo.activity,
    formatRoughDuration(Date.now() - Date.parse(since)),
    repo.total > 0 && `${repo.done} of ${repo.total} done`,
  )
}
