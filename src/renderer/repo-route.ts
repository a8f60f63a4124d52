import type { RepoTab } from '@shared/routes'

export const REPO_TABS: Record<RepoTab, string> = {
  board: 'Board',
  live: 'Live',
  history: 'History',
  documents: 'PRD and prompts',
  settings: 'Settings',
}

export interface RepoRoute {
  repoId: string
  tab: RepoTab
  iteration: number | null
}

/** The reverse of `routes.repo` and `routes.iteration`; null for any other path. */
export function matchRepoRoute(path: string): RepoRoute | null {
  const [, id, tab = 'board', iteration] = /^\/repo\/([^/]+)(?:\/(\w+)(?:\/(\d+))?)?\/?$/.exec(path) ?? []
  if (!id || !Object.hasOwn(REPO_TABS, tab)) return null
  try {
    return { repoId: decodeURIComponent(id), tab: tab as RepoTab, iteration: iteration ? Number(iteration) : null }
  } catch {
    return null
  }
}
