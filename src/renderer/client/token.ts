import { routes } from '@shared/routes'
import { hrefOf } from '../router'

const STORAGE_KEY = 'nightloop.token'
/** What a WebSocket subprotocol can carry. A link pasted with a full stop or a bracket after it still works. */
const TOKEN_IN_ADDRESS = /^#token=([\w-]+)/

/** Moves the token of `#token=…&route=…` out of the address, where history and screenshots would keep it. */
export function takeToken(): void {
  const token = TOKEN_IN_ADDRESS.exec(location.hash)?.[1]
  if (!token) return
  sessionStorage.setItem(STORAGE_KEY, token)
  const route = new URLSearchParams(location.hash.slice(1)).get('route') ?? routes.tonight
  history.replaceState(null, '', hrefOf(route))
}

export function storedToken(): string | null {
  return sessionStorage.getItem(STORAGE_KEY)
}
