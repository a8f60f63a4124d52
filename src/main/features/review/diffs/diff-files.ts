import { NightloopError } from '@shared/errors'
import type { Diff, DiffTarget } from '@shared/model/diff'
import type { Iteration } from '@shared/model/iteration'
import type { Engine } from '@main/engine'
import type { GitReader } from '@main/adapters/git'
import { HistoryQueries } from '@main/adapters/storage/history-queries'
import { bookkeepingOf } from '../bookkeeping'
import { familyOf, hasAll, idsOf, iterationOf, readerOf, repositoryGone } from '../lookup'

const MAX_FILES = 3000
const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|Package\.resolved|[^/]+\.(lock|lockb|lockfile))$/

const STILL_RUNNING = 'This iteration is still running. Its changes appear when it ends.'
const PRUNED = 'Git no longer has this work: its commits were rewritten or deleted, and its checkpoint was pruned.'

type Range = Pick<Diff, 'from' | 'to'>

export async function listDiff(engine: Engine, repoId: string, target: DiffTarget): Promise<Diff> {
  const reader = readerOf(engine, repoId)
  const range = reader ? await rangeOf(engine, reader, repoId, target) : repositoryGone(engine, repoId)
  if (typeof range === 'string') return { from: null, to: null, files: [], omitted: 0, missing: range }
  const changes = (await reader?.changes(range.from, range.to)) ?? []
  const isBookkeeping = bookkeepingOf(engine, repoId)
  const files = changes.slice(0, MAX_FILES).map((change) => ({
    ...change,
    fold: isBookkeeping(change.path)
      ? ('bookkeeping' as const)
      : LOCK_FILE.test(change.path)
        ? ('lock-file' as const)
        : null,
  }))
  return { ...range, files, omitted: changes.length - files.length, missing: null }
}

/** Between the checkpoints, or once those are pruned, across the commits. Null when neither is left. */
export async function workOf(reader: GitReader, iteration: Iteration, since: 'base' | 'before'): Promise<Range | null> {
  const [start, { after, commits }] = [iteration[since], iteration]
  const last = commits.at(-1)
  const candidates = [after && { from: start.tree, to: after.tree }, last ? { from: start.head, to: last } : null]
  for (const range of candidates) {
    if (range && (await hasAll(reader, [range.from, range.to]))) return range
  }
  return null
}

/** A string says why there is none. */
async function rangeOf(engine: Engine, reader: GitReader, repoId: string, target: DiffTarget): Promise<Range | string> {
  if (target.kind === 'run') return (await runRange(engine, reader, repoId, target.runId)) ?? PRUNED
  if (target.kind === 'commit') {
    const [commit] = await reader.describe([target.commit])
    return commit
      ? { from: commit.parent, to: commit.id }
      : 'Git no longer has this commit: it was rewritten or deleted.'
  }
  const iteration = iterationOf(engine, { repoId, iteration: target.iteration })
  if (iteration.verdict === null) return STILL_RUNNING
  return (await workOf(reader, iteration, target.kind === 'judged' ? 'base' : 'before')) ?? PRUNED
}

async function runRange(engine: Engine, reader: GitReader, repoId: string, runId: number): Promise<Range | null> {
  const run = engine.store.runs.get(runId)
  if (!run || !idsOf(familyOf(engine, repoId)).includes(run.repoId)) {
    throw new NightloopError('not-found', `This repository has no run ${runId}.`)
  }
  const span = new HistoryQueries(engine.store).runSpan(runId)
  if (span.first === null || span.last === null) return { from: null, to: null }
  const first = iterationOf(engine, { repoId, iteration: span.first })
  const last = iterationOf(engine, { repoId, iteration: span.last })
  // A rollback returned the branch to the state that the work was compared with.
  const kept = last.asideRef === null
  const end = (kept && last.after) || last.base
  const candidates = [
    { from: first.before.tree, to: end.tree },
    { from: first.before.head, to: (kept && last.commits.at(-1)) || end.head },
  ]
  for (const range of candidates) {
    if (await hasAll(reader, [range.from, range.to])) return range
  }
  return null
}
