export type RepoTab = 'board' | 'live' | 'history' | 'documents' | 'settings'

/** The app's routes, as they stand after the `#` of its address. Notifications and menus open them too. */
export const routes = {
  tonight: '/',
  inbox: '/inbox',
  review: '/review',
  search: '/search',
  settings: '/settings',
  add: '/add',
  repo: (repoId: string, tab: RepoTab = 'board'): string => `/repo/${encodeURIComponent(repoId)}/${tab}`,
  iteration: (repoId: string, iteration: number): string => `${routes.repo(repoId, 'history')}/${iteration}`,
}
