import { mkdirSync } from 'node:fs'
import type { Engine } from '@main/engine/engine'
import { openTranscript } from '@main/adapters/terminal/transcript'
import type { AgentEvent } from '@shared/model/agent'
import { IterationRow } from '@shared/model/iteration'

const GONE = { head: '1'.repeat(40), branch: 'main', tree: '2'.repeat(40), index: null, commit: '3'.repeat(40) }
const EVIDENCE = {
  criteria: [],
  violations: [],
  checks: [],
  failedBefore: [],
  lastWords: '',
  base: GONE,
  before: GONE,
  after: GONE,
}

export type PastIteration = Partial<IterationRow> & { events?: AgentEvent[]; minutes?: number }

/** Enters a finished run in history without running it. Its checkpoints are not in git. */
export async function addPastRun(
  engine: Engine,
  repoId: string,
  iterations: PastIteration[],
  startedAt = '2020-01-01T22:00:00.000Z',
) {
  const { store, folders } = engine
  const request = { origin: 'app' as const, overrides: {}, path: null, deadline: null }
  const run = store.runs.add({ repoId, startedAt, maxIterations: iterations.length, request })
  const first = store.iterations.nextNumber(repoId)
  let clock = Date.parse(startedAt)
  store.transaction(() =>
    iterations.forEach(({ minutes = 1, ...given }, index) => {
      const iteration = first + index
      const times = {
        startedAt: new Date(clock).toISOString(),
        endedAt: new Date((clock += minutes * 60_000)).toISOString(),
      }
      const row: IterationRow = {
        ...{
          repoId,
          runId: run.id,
          iteration,
          taskId: `TASK-${iteration}`,
          title: `Part ${iteration}`,
          attempt: 1,
          ...times,
        },
        ...{
          agent: 'claude',
          model: null,
          verdict: 'verified',
          reason: 'The check passes.',
          credited: [],
          commits: [],
          flags: [],
        },
        ...{ linesAdded: 1, linesRemoved: 0, tokens: null, costUsd: null, asideRef: null, review: null, ...given },
      }
      store.iterations.add(IterationRow.parse(row), EVIDENCE)
    }),
  )
  store.runs.update(run.id, {
    endedAt: new Date(clock).toISOString(),
    ending: { outcome: 'complete', iterations: iterations.length, unverified: 0, message: 'Done.' },
  })
  for (const [index, { events }] of iterations.entries()) {
    if (events) await writeTranscript(folders.transcript(repoId, first + index), events)
  }
  return run.id
}

async function writeTranscript(dir: string, events: Iterable<AgentEvent>) {
  mkdirSync(dir, { recursive: true })
  const transcript = openTranscript(dir)
  for (const event of events) {
    transcript.writeOutput(event.type === 'output' ? event.text : `${JSON.stringify(event)}\n`)
    transcript.writeEvents([event])
  }
  await transcript.close()
}

export const said = (text: string): AgentEvent => ({ type: 'text', text, subagent: null })
