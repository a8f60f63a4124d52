import type { Iteration, IterationRow } from '@shared/model/iteration'
import type { Engine } from '@main/engine'
import type { GitReader } from '@main/adapters/git'
import { HistoryQueries } from '@main/adapters/storage/history-queries'
import { sameContent } from '@main/rules/checkout-state'
import { planFilesOf } from '../bookkeeping'
import { workOf } from '../diffs/diff-files'
import { iterationOf } from '../lookup'

/** How far to look for the other attempts around one. */
const NEIGHBOURS = 1000

/** What an iteration put on a branch, together with the unaccepted attempts that it went on from. */
export interface Work {
  iteration: Iteration
  /** Oldest first. The iteration itself is the last. */
  attempts: number[]
  /** Those that git still has, oldest first. */
  commits: string[]
  /** The user's, made meanwhile. */
  userCommits: string[]
  /** Between two trees or commits. Null once git has neither its checkpoints nor its commits. */
  range: { from: string | null; to: string | null } | null
  /** What its commits changed, without the plan's files. */
  files: string[]
  /** What else changed meanwhile. It was never committed, so it may be the user's. */
  uncommitted: string[]
}

export async function readWork(engine: Engine, reader: GitReader, iteration: Iteration): Promise<Work> {
  const attempts = attemptsUpTo(engine, iteration)
  const recorded = [...new Set(attempts.flatMap(({ commits }) => commits))]
  const commits = (await reader.describe(recorded)).map(({ id }) => id)
  const range = await workOf(reader, iteration, 'base')
  const found = { iteration, attempts: attempts.map((each) => each.iteration), commits, range }
  if (!range) return { ...found, userCommits: [], files: [], uncommitted: [] }

  const userCommits = await userCommitsOf(reader, iteration, recorded)
  const isPlanFile = planFilesOf(engine, iteration.repoId)
  const changed = (await pathsBetween(reader, range.from, range.to)).filter((path) => !isPlanFile(path))
  const [own, users] = await Promise.all([pathsOfCommits(reader, commits), pathsOfCommits(reader, userCommits)])
  // With some of its commits pruned, only the checkpoints say what it changed.
  const isOwn = (path: string): boolean => own.has(path) || (commits.length < recorded.length && !users.has(path))
  const uncommitted = changed.filter((path) => !isOwn(path) && !users.has(path))
  return { ...found, userCommits, files: changed.filter(isOwn), uncommitted }
}

/** The accepted iteration that went on from this unaccepted attempt, if one did. */
export function acceptedSuccessor(engine: Engine, attempt: Iteration): Iteration | null {
  if (!isUnaccepted(attempt)) return null
  const later = new HistoryQueries(engine.store).after(attempt.repoId, attempt.iteration, NEIGHBOURS)
  const accepted = later.filter((row) => row.verdict !== null && !isUnaccepted(row))
  const candidates = [accepted[0], accepted.find(({ taskId }) => taskId === attempt.taskId)]
  return (
    candidates
      .flatMap((row) => (row ? iterationOf(engine, row) : []))
      .find((next) => attemptsUpTo(engine, next).some(({ iteration }) => iteration === attempt.iteration)) ?? null
  )
}

/** Other lanes' iterations may lie between two attempts, so an attempt is known by its task or by the state that it left. */
function attemptsUpTo(engine: Engine, last: Iteration): Iteration[] {
  const attempts = [last]
  let first = last
  for (const row of new HistoryQueries(engine.store).page([last.repoId], {}, last.iteration, NEIGHBOURS)) {
    if (sameContent(first.base, first.before)) break
    const sameTask = row.taskId === first.taskId
    if (!isUnaccepted(row) || row.asideRef !== last.asideRef) {
      if (sameTask) break
      continue
    }
    const earlier = iterationOf(engine, row)
    if (sameTask || earlier.base.commit === first.base.commit) attempts.unshift((first = earlier))
  }
  return attempts
}

function isUnaccepted({ verdict }: IterationRow): boolean {
  return verdict === 'rejected' || verdict === 'failed' || verdict === 'interrupted' || verdict === 'blocked'
}

/** Format 1 did not record them. Those made between two attempts can still be told, since no attempt lists them. */
async function userCommitsOf(
  reader: GitReader,
  { userCommits, base, after }: Iteration,
  own: string[],
): Promise<string[]> {
  if (userCommits) return (await reader.describe(userCommits)).map(({ id }) => id)
  const ends = [base.head, after?.head].flatMap((id) => id ?? [])
  if (!after?.head || (await reader.describe(ends)).length < new Set(ends).size) return []
  return (await reader.commitsBetween(base.head, after.head)).filter((id) => !own.includes(id))
}

export async function pathsBetween(reader: GitReader, from: string | null, to: string | null): Promise<string[]> {
  return [...new Set((await reader.changes(from, to)).flatMap(({ oldPath, path }) => [oldPath, path]))]
}

export async function pathsOfCommits(reader: GitReader, commits: string[]): Promise<Set<string>> {
  const paths = new Set<string>()
  for (const { id, parent } of await reader.describe(commits)) {
    for (const path of await pathsBetween(reader, parent, id)) paths.add(path)
  }
  return paths
}
