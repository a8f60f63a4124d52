import { isRejected } from '@shared/counts'
import type { IterationRow } from '@shared/model/iteration'
import type { RepoStatus } from '@shared/model/status'

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

/** Working time left for the loops that are going, at tonight's pace. Null until a task has been finished. */
export function estimateMsLeft(repos: RepoStatus[], concurrency: number): number | null {
  const paces = repos.flatMap((repo) => repo.msPerTask ?? [])
  const going = repos.filter((repo) => repo.run && repo.done < repo.total)
  if (paces.length === 0 || going.length === 0) return null
  const each = going.map((repo) => (repo.total - repo.done) * (repo.msPerTask ?? sum(paces) / paces.length))
  // Spare slots cannot shorten the longest beyond what its own lanes do.
  const lanes = going.map(({ run, total, done }) => Math.min(run?.lanes.length || 1, total - done))
  return Math.max(sum(each) / concurrency, ...each.map((ms, index) => ms / (lanes[index] ?? 1)))
}

/** How many attempts were rejected, and how many of those were made good by a verified one at the same task. */
export function countRejections(iterations: IterationRow[]): { rejected: number; passedLater: number } {
  const rejected = iterations.filter(isRejected)
  const verified = iterations.filter((row) => row.verdict === 'verified' && !isRejected(row))
  const passedLater = rejected.filter(({ repoId, taskId, iteration }) =>
    verified.some(
      (row) => row.repoId === repoId && row.iteration > iteration && row.credited.some((id) => id === taskId),
    ),
  )
  return { rejected: rejected.length, passedLater: passedLater.length }
}
