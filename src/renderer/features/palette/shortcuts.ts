import { useEffect, useEffectEvent } from 'react'
import { routes, type RepoTab } from '@shared/routes'
import { currentOverview } from '../../client'
import { inFamilies } from '../repos/repo-order'
import { matchRepoRoute, REPO_TABS } from '../../repo-route'
import { navigate, useRoute } from '../../router'
import { openPalette, openShortcuts } from './store'

/** Each is reached by pressing G and then its key. */
export const PLACES = [
  { key: 'T', label: 'Tonight', route: routes.tonight },
  { key: 'I', label: 'Inbox', route: routes.inbox },
  { key: 'R', label: 'Review', route: routes.review },
  { key: 'F', label: 'Search', route: routes.search },
  { key: 'S', label: 'Settings', route: routes.settings },
] as const

const TAKES_KEYS = 'input, textarea, [contenteditable], [role=dialog], [role=menu], [role=listbox]'
const REPO_STEPS: Record<string, number> = { '[': -1, ']': 1 }

/** Where a key leads from the given path, if anywhere. */
function routeFor(key: string, previousKey: string, path: string): string | undefined {
  if (previousKey === 'G') return PLACES.find((place) => place.key === key)?.route
  const open = matchRepoRoute(path)
  const step = REPO_STEPS[key]
  if (step) {
    const repos = inFamilies(currentOverview()?.repos ?? [])
    const index = repos.findIndex((repo) => repo.id === open?.repoId)
    const next = repos.at(index < 0 ? Math.min(step, 0) : (index + step) % repos.length)
    return next && routes.repo(next.id, open?.tab)
  }
  const tab = Object.keys(REPO_TABS)[Number(key) - 1] as RepoTab | undefined
  return open && tab ? routes.repo(open.repoId, tab) : undefined
}

export function useShortcuts(): void {
  const { path } = useRoute()
  const go = useEffectEvent((key: string, previousKey: string) => {
    const route = routeFor(key, previousKey, path)
    if (route) navigate(route)
  })
  useEffect(() => {
    let previousKey = ''
    const onChord = (event: KeyboardEvent): void => {
      // In a console, Ctrl+K belongs to the shell.
      const isInConsole = event.ctrlKey && (event.target as Element).closest('[role=dialog] .xterm')
      if (!(event.metaKey || event.ctrlKey) || event.key !== 'k' || isInConsole) return
      event.preventDefault()
      openPalette()
    }
    const onKey = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || event.metaKey || event.ctrlKey || (event.target as Element).closest(TAKES_KEYS))
        return
      const key = event.key.toUpperCase()
      if (key === '?') openShortcuts()
      else go(key, previousKey)
      previousKey = key
    }
    window.addEventListener('keydown', onChord, true)
    window.addEventListener('keydown', onKey)
    return () => {
      window.removeEventListener('keydown', onChord, true)
      window.removeEventListener('keydown', onKey)
    }
  }, [])
}
