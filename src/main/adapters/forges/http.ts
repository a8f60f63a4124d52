import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { formatTime, MINUTE_MS, SECOND_MS } from '@shared/format'
import { ForgeError } from './errors'

const TIMEOUT_MS = 30 * SECOND_MS
const RETRY_AFTER_MS = [250, SECOND_MS]
/** A longer rate limit is reported instead of being waited for. */
const MAX_WAIT_MS = MINUTE_MS
const PAGE_SIZE = 100
const MAX_ITEMS = 5000
const MAX_REASON_CHARS = 300

export interface Token {
  value: string
  /** Where it came from, as the user would name it. */
  source: string
}

const Refusal = z.object({
  message: z.string(),
  errors: z.array(z.object({ message: z.string().optional() }).catch({})).nullish(),
})

/** JSON over HTTP with one server. It follows no link or redirect that leads to another, so the token goes nowhere else. */
export class ForgeHttp {
  readonly host: string

  constructor(
    private readonly root: string,
    private readonly token: Token | null,
    private readonly signal?: AbortSignal,
  ) {
    this.host = new URL(root).host
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return this.parse(await this.read(path), schema)
  }

  /** Never repeated, since a write whose answer was lost may have happened. */
  async send<T>(method: 'POST' | 'PATCH', path: string, body: unknown, schema: z.ZodType<T>): Promise<T> {
    return this.parse(await this.request(method, new URL(path, this.root), body), schema)
  }

  /** Every page. A server may give smaller pages than were asked for. */
  async list<T>(path: string, schema: z.ZodType<T[]>): Promise<T[]> {
    const items: T[] = []
    for (let page = 1; items.length <= MAX_ITEMS; page++) {
      const query = `per_page=${PAGE_SIZE}&limit=${PAGE_SIZE}&page=${page}`
      const answer = await this.read(`${path}${path.includes('?') ? '&' : '?'}${query}`)
      const found = this.parse(answer, schema)
      items.push(...found)
      const { headers } = answer
      const more = headers.get('link')?.includes('rel="next"') || Number(headers.get('x-total-count')) > items.length
      if (!more || found.length === 0) return items
    }
    throw new ForgeError('refused', `${this.host} lists more than ${MAX_ITEMS} of ${path.split('?')[0]}: too many.`)
  }

  private async read(path: string): Promise<Answer> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.request('GET', new URL(path, this.root))
      } catch (error) {
        const pause = RETRY_AFTER_MS[attempt]
        if (!(error instanceof ForgeError) || pause === undefined) throw error
        const waitMs = error.trouble === 'down' ? pause : (error.retryAt ?? Infinity) - Date.now()
        if (waitMs > MAX_WAIT_MS) throw error
        await sleep(Math.max(waitMs, 0), undefined, { signal: this.signal })
      }
    }
  }

  private async request(method: string, url: URL, body?: unknown, redirected = false): Promise<Answer> {
    const answer = await this.exchange(method, url, body)
    if (answer.status < 300) return answer
    // A repository that was renamed answers from its new address.
    const moved = new URL(answer.headers.get('location') ?? '', url)
    if (answer.status < 400 && method === 'GET' && !redirected && moved.origin === url.origin)
      return this.request(method, moved, body, true)
    throw this.refusal(answer, url)
  }

  private async exchange(method: string, url: URL, body: unknown): Promise<Answer> {
    try {
      const response = await fetch(url, {
        method,
        headers: {
          accept: 'application/json',
          'user-agent': 'nightloop',
          ...(this.token && { authorization: `token ${this.token.value}` }),
          ...(body !== undefined && { 'content-type': 'application/json' }),
        },
        body: JSON.stringify(body),
        redirect: 'manual',
        signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(this.signal ? [this.signal] : [])]),
      })
      return { status: response.status, headers: response.headers, json: jsonOf(await response.text()) }
    } catch (error) {
      this.signal?.throwIfAborted()
      const code = (error as { cause?: { code?: string } }).cause?.code ?? 'no answer'
      throw new ForgeError('down', `${this.host} could not be reached (${code}).`)
    }
  }

  private parse<T>({ json }: Answer, schema: z.ZodType<T>): T {
    const { success, data } = schema.safeParse(json)
    if (success) return data
    throw new ForgeError('refused', `${this.host} gave an answer that is not GitHub’s, Gitea’s or Forgejo’s.`)
  }

  private refusal({ status, headers, json }: Answer, url: URL): ForgeError {
    const { host, token } = this
    const { message = `HTTP ${status}`, errors } = Refusal.safeParse(json).data ?? {}
    const said = [message, ...(errors ?? []).flatMap((error) => error.message ?? [])].join(': ')
    const reason = (token ? said.replaceAll(token.value, '[hidden]') : said)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .slice(0, MAX_REASON_CHARS)
    const named = token ? `the token from ${token.source}` : 'a request without a token'

    const retryAt = limitEnd(status, headers)
    if (retryAt !== null) {
      const until = formatTime(new Date(retryAt).toISOString())
      return new ForgeError('rate-limit', `The rate limit of ${host} is reached until ${until}.`, retryAt)
    }
    if (status >= 500) return new ForgeError('down', `${host} is in trouble (HTTP ${status}).`)
    if (status === 401)
      return new ForgeError('bad-token', `${host} refused ${named}. It may have expired: renew it, and try again.`)
    if (status === 403) return new ForgeError('forbidden', `${host} does not allow this with ${named}: ${reason}`)
    if (status === 404)
      return new ForgeError('not-found', `${host} has no ${url.pathname}, or hides it from ${named}. Check both.`)
    return new ForgeError('refused', `${host} refused: ${reason}`)
  }
}

interface Answer {
  status: number
  headers: Headers
  json: unknown
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return null
  }
}

/** GitHub reports a limit as 403 or 429, and names its end in one of two ways or not at all. */
function limitEnd(status: number, headers: Headers): number | null {
  if (status !== 403 && status !== 429) return null
  const seconds = Number(headers.get('retry-after') ?? NaN)
  if (seconds >= 0) return Date.now() + seconds * SECOND_MS
  const reset = Number(headers.get('x-ratelimit-reset'))
  if (headers.get('x-ratelimit-remaining') === '0' && reset > 0) return reset * SECOND_MS
  return status === 429 ? Date.now() + 2 * MINUTE_MS : null
}
