import { useMemo, useSyncExternalStore } from 'react'

export interface Route {
  path: string
  query: URLSearchParams
}

/** The `href` of a link to a route. */
export function hrefOf(route: string): string {
  return `#${route}`
}

/** Adds a query string to a route, leaving out empty values. */
export function withQuery(route: string, query: Record<string, string | number | null | undefined>): string {
  const params = new URLSearchParams()
  for (const [key, value] of Object.entries(query)) if (value || value === 0) params.set(key, String(value))
  return params.size > 0 ? `${route}?${params}` : route
}

/** With `replace`, Back skips the route that is being left. */
export function navigate(route: string, { replace = false } = {}): void {
  if (replace) location.replace(hrefOf(route))
  else location.hash = route
}

function onHashChange(listener: () => void): () => void {
  window.addEventListener('hashchange', listener)
  return () => window.removeEventListener('hashchange', listener)
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onHashChange, () => location.hash)
  return useMemo(() => {
    const [path, ...query] = hash.slice(1).split('?')
    return { path: path || '/', query: new URLSearchParams(query.join('?')) }
  }, [hash])
}
