import { FolderX } from 'lucide-react'
import { lazy, Suspense, type ReactElement, useEffect } from 'react'
import { routes, type RepoTab } from '@shared/routes'
import { useRepo, useCall } from '../client'
import { RepoHeader } from '../features/repos/repo-header'
import { RepoNotices } from '../features/repos/repo-notices'
import { EmptyState, LinkButton, LinkTabs, LoadingState } from '../ui'
import { REPO_TABS, type RepoRoute } from '../repo-route'
import { useRoute, withQuery, navigate } from '../router'
import styles from './repo-screen.module.css'
import { ScreenBoundary } from './screen-boundary'

const BoardPage = lazy(async () => ({ default: (await import('../features/board/board-page')).BoardPage }))
const HistoryPage = lazy(async () => ({ default: (await import('../features/history/history-page')).HistoryPage }))
const DocumentsPage = lazy(async () => ({
  default: (await import('../features/documents/documents-page')).DocumentsPage,
}))
const LivePanel = lazy(async () => ({ default: (await import('../features/live/live-panel')).LivePanel }))
const LiveDock = lazy(async () => ({ default: (await import('../features/live/live-dock')).LiveDock }))
const RepoSettingsPage = lazy(async () => ({
  default: (await import('../features/settings/repo-settings-page')).RepoSettingsPage,
}))

/** A link to a removed worktree's history leads on to the repository that now shows it. */
function Unlisted({ repoId, tab, iteration }: RepoRoute): ReactElement {
  const { query } = useRoute()
  const { data, error } = useCall('history.locate', tab === 'history' ? { repoId } : null)
  const path = data && (iteration === null ? routes.repo(data.repoId, tab) : routes.iteration(data.repoId, iteration))
  const route = path && withQuery(path, Object.fromEntries(query))
  useEffect(() => {
    if (route) navigate(route, { replace: true })
  }, [route])
  if (tab === 'history' && data !== null && !error) return <LoadingState />
  return (
    <EmptyState
      icon={FolderX}
      title="This repository is not in the list"
      actions={<LinkButton to={routes.add}>Add a repository</LinkButton>}
    >
      It was removed, or its machine is not connected. Adding its folder again brings its history back.
    </EmptyState>
  )
}

export function RepoScreen({ repoId, tab, iteration }: RepoRoute): ReactElement {
  const repo = useRepo(repoId)
  if (!repo) return <Unlisted repoId={repoId} tab={tab} iteration={iteration} />
  const links = Object.entries(REPO_TABS).map(([id, label]) => ({
    to: routes.repo(repoId, id as RepoTab),
    label,
    current: id === tab,
  }))
  return (
    <>
      <div className={styles.top}>
        <RepoHeader repo={repo} />
        <LinkTabs aria-label="Repository" links={links} />
      </div>
      {tab === 'board' && <RepoNotices repo={repo} />}
      <div className={styles.content}>
        <ScreenBoundary key={tab}>
          {tab === 'board' && <BoardPage repoId={repoId} />}
          {tab === 'history' && <HistoryPage repoId={repoId} iteration={iteration} />}
          {tab === 'documents' && <DocumentsPage repoId={repoId} />}
          {tab === 'live' && <LivePanel repo={repo} />}
          {tab === 'settings' && <RepoSettingsPage repo={repo} />}
        </ScreenBoundary>
      </div>
      <Suspense>{tab === 'board' && repo.format && <LiveDock repo={repo} />}</Suspense>
    </>
  )
}
