import { dotted, plural } from './format'
import type { IterationRow } from './model/iteration'
import type { RepoStatus } from './model/status'

type Counts = Pick<RepoStatus, 'done' | 'verified' | 'total'>

/** Over several repositories, with a task that a worktree shares counted once. */
export function totalCounts(repos: RepoStatus[]): Counts {
  const sum = (key: keyof Counts): number => repos.reduce((total, repo) => total + (repo.adds ?? repo)[key], 0)
  return { done: sum('done'), verified: sum('verified'), total: sum('total') }
}

/** "3 open tasks (1 held) · 2 optional". Open always means required and not done. */
export function describeOpen({ done, total, held, waiting, optional }: RepoStatus): string {
  const aside = [held && `${held} held`, waiting && `${waiting} waiting for you`].filter(Boolean).join(', ')
  return dotted(plural(total - done, 'open task') + (aside && ` (${aside})`), !!optional && `${optional} optional`)
}

/** Whether a start would give an agent something to do. With issues, only a run finds that out. */
export function hasWorkLeft(repo: RepoStatus): boolean {
  const { done, total, held = 0, waiting = 0, steering = [], lastEnding, state } = repo
  const isOpen =
    total === 0
      ? lastEnding?.outcome !== 'complete' && state !== 'needs-you'
      : done + held + waiting < total || (steering.length > 0 && state !== 'needs-you')
  return !repo.run && !repo.problem && repo.format !== null && (isOpen || repo.format === 'issues')
}

/** What "Start all" starts: one checkout of each project that has work and no loop. That is the one which ran last. */
export function startable(repos: RepoStatus[]): RepoStatus[] {
  const endedAt = ({ lastEnding }: RepoStatus): string => lastEnding?.at ?? ''
  return repos
    .filter(({ parentId }) => !repos.some(({ id }) => id === parentId))
    .flatMap((main) => {
      const checkouts = [main, ...repos.filter(({ parentId }) => parentId === main.id)]
      const { done, total } = totalCounts(checkouts)
      const finishedElsewhere = done === total && main.done < main.total
      if (finishedElsewhere || checkouts.some(({ run }) => run)) return []
      return checkouts
        .filter(hasWorkLeft)
        .sort((a, b) => endedAt(b).localeCompare(endedAt(a)))
        .slice(0, 1)
    })
}

/** Refused by the checks, or by the user afterwards. */
export function isRejected({ verdict, review }: Pick<IterationRow, 'verdict' | 'review'>): boolean {
  return verdict === 'rejected' || review?.decision === 'rejected'
}
