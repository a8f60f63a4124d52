import { unescape } from 'node:querystring'
import { SECOND_MS } from '@shared/format'

const TIMEOUT_MS = 10 * SECOND_MS
const WORTH_RETRYING = [408, 425, 429]

export interface Post {
  url: string
  headers: Record<string, string>
  body: string
}

export interface PostFailure {
  /** Never holds the address, which is the secret of most webhooks. */
  problem: string
  /** How long the server asked us to wait, 0 if it did not say, and null when trying again cannot help. */
  retryAfterMs: number | null
}

export function jsonPost(url: string, value: unknown): Post {
  return { url, headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(value) }
}

/** `fetch` refuses an address with a login in it, so that goes in a header. */
export function splitLogin(url: string): { address: URL; authorization: Record<string, string> } {
  const address = new URL(url)
  const login = unescape(`${address.username}:${address.password}`)
  address.username = address.password = ''
  return {
    address,
    authorization: login === ':' ? {} : { Authorization: `Basic ${Buffer.from(login).toString('base64')}` },
  }
}

/** Resolves to null once the server has accepted it. */
export async function send({ url, headers, body }: Post): Promise<PostFailure | null> {
  try {
    const { address, authorization } = splitLogin(url)
    const response = await fetch(address, {
      method: 'POST',
      headers: { ...headers, ...authorization },
      body,
      // A followed redirect would turn the POST into a GET, and look delivered.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    })
    await response.body?.cancel()
    return response.ok ? null : refusal(response)
  } catch (error) {
    const code = (error as { cause?: { code?: string } }).cause?.code ?? 'no answer'
    return { problem: `It could not be reached (${code}). Check the address and the network.`, retryAfterMs: 0 }
  }
}

function refusal({ status, headers }: Response): PostFailure {
  if (status < 500 && !WORTH_RETRYING.includes(status)) {
    return { problem: `It answered HTTP ${status}. Check the address in Settings.`, retryAfterMs: null }
  }
  const retryAfterMs = (Number(headers.get('retry-after')) || 0) * SECOND_MS
  return { problem: `It answered HTTP ${status}. Try again later.`, retryAfterMs }
}
