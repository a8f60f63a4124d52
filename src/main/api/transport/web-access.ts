import { createHash, timingSafeEqual } from 'node:crypto'
import type { IncomingHttpHeaders } from 'node:http'

export function tokenProtocol(token: string): string {
  return `nightloop.${token}`
}

/**
 * The Host check stops DNS rebinding, and the Origin check stops other sites' pages.
 * Only browsers send an Origin, and not on a plain page load.
 */
export function isFromAllowedOrigin({ host, origin }: IncomingHttpHeaders, allowed: string[]): boolean {
  const hostAllowed = allowed.some((candidate) => new URL(candidate).host === host?.toLowerCase())
  return hostAllowed && (origin === undefined || allowed.includes(origin))
}

export function presentsToken(headers: IncomingHttpHeaders, token: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
  const expected = digest(tokenProtocol(token))
  const offered = (headers['sec-websocket-protocol'] ?? '').split(',')
  return offered.some((protocol) => timingSafeEqual(digest(protocol.trim()), expected))
}
