import type { Client } from '@shared/contract'
import { dotted, formatRoughDuration } from '@shared/format'
import type { RunEvent } from '@shared/model/run'
import type { RepoStatus } from '@shared/model/status'
import { print, printError } from './print'
import { describeEvent } from './run-events'
import { startStatusLine } from './status-line'
import { indent, type Span, textOf } from './text'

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
  let unfinishedLine = ''
  const statusLine = startStatusLine(() => describeActivity(repo))
  const subscriptions: (() => void)[] = []

  function printLines(lines: Span[][]): void {
    statusLine.erase()
    for (const line of lines) print(...line)
  }

  function printOutput(text: string): void {
    const lines = (unfinishedLine + text).split('\n')
    unfinishedLine = lines.pop() ?? ''
    printLines(lines.filter((line) => textOf(line).trim()).map((line) => [indent(line, 3)]))
  }

  function watch(repoId: string): void {
    started = true
    if (process.stdout.isTTY) {
      subscriptions.push(
        client.subscribe('overview', {}, ({ repos }) => (repo = repos.find(({ id }) => id === repoId))),
      )
    }
    if (verbose) {
      subscriptions.push(
        client.subscribe('terminal', { repoId, view: 'readable' }, ({ kind, text }) => {
          if (kind === 'data') printOutput(text)
        }),
      )
    }
  }

  return {
    show(event) {
      if (event.type === 'run-started') watch(event.repoId)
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
  const { current, startedAt } = repo.run
  return dotted(
    repo.activity,
    formatRoughDuration(Date.now() - Date.parse(current?.startedAt ?? startedAt)),
    repo.total > 0 && `${repo.done} of ${repo.total} done`,
  )
}
