import type { RepoStatus } from '@shared/model/status'

/** Each worktree follows the repository that it came from. */
export function inFamilies(repos: RepoStatus[]): RepoStatus[] {
  const family = (head: RepoStatus): RepoStatus[] => [
    head,
    ...repos.filter((repo) => repo.parentId === head.id).flatMap(family),
  ]
  return repos.filter((repo) => !repos.some((other) => other.id === repo.parentId)).flatMap(family)
}
