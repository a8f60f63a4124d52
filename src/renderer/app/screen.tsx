import { Compass } from 'lucide-react'
import { lazy, type ComponentType, type ReactElement } from 'react'
import { routes } from '@shared/routes'
import { AddPage } from '../features/first-run/add-page'
import { InboxPage } from '../features/inbox/inbox-page'
import { TonightPage } from '../features/tonight/tonight-page'
import { useRoute } from '../router'
import { EmptyState, LinkButton } from '../ui'
import { matchRepoRoute } from '../repo-route'
import { RepoScreen } from './repo-screen'
import { ScreenBoundary } from './screen-boundary'

const SCREENS: Record<string, ComponentType> = {
  [routes.tonight]: TonightPage,
  [routes.inbox]: InboxPage,
  [routes.add]: AddPage,
  [routes.settings]: lazy(async () => ({
    default: (await import('../features/settings/global-settings-page')).GlobalSettingsPage,
  })),
  [routes.review]: lazy(async () => ({ default: (await import('../features/review/review-page')).ReviewPage })),
  [routes.search]: lazy(async () => ({ default: (await import('../features/search/search-page')).SearchPage })),
}

function NotFound(): ReactElement {
  return (
    <EmptyState
      icon={Compass}
      title="Nothing is at this address"
      actions={<LinkButton to={routes.tonight}>Go to Tonight</LinkButton>}
    />
  )
}

export function Screen(): ReactElement {
  const { path } = useRoute()
  const repoRoute = matchRepoRoute(path)
  const Current = (path.startsWith('/') && SCREENS[path]) || NotFound
  return (
    <ScreenBoundary key={repoRoute?.repoId ?? path}>
      {repoRoute ? <RepoScreen {...repoRoute} /> : <Current />}
    </ScreenBoundary>
  )
}
