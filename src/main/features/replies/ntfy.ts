import { z } from 'zod'
import type { Notice } from '@shared/model/inbox'
import type { Webhook } from '@shared/model/settings'
import { routes } from '@shared/routes'
import { ownNotice } from '../notices/own-notice'
import { send, splitLogin, type PostFailure } from '../notices/post'
import { webhookPost } from '../notices/webhooks'
import { confirm, Refusal, type Connection } from './listener'
import { withLines, type PhoneButton, type PhoneQuestion } from './message'
import type { Settler } from './settle'

const MAX_ACTIONS = 3
const MAX_TOPIC_CHARS = 64
const SUFFIX = '-replies'

const Event = z.object({ event: z.string(), message: z.string().default('') })

interface Topic {
  server: string
  topic: string
  /** Subscribes the Android app. */
  link: string
}

export function topicOf({ url }: Webhook): Topic {
  const { origin, host, protocol, pathname } = new URL(url)
  const path = pathname.replace(/\/+$/, '')
  const cut = path.lastIndexOf('/')
  const link = `ntfy://${host}${path}${protocol === 'http:' ? '?secure=false' : ''}`
  return { server: origin + path.slice(0, Math.max(cut, 0)), topic: path.slice(cut + 1), link }
}

/** Without the webhook's login: whoever may read the topic sees what its buttons hold. */
function replyUrl(webhook: Webhook): string {
  const { server, topic } = topicOf(webhook)
  return `${server}/${topic.slice(0, MAX_TOPIC_CHARS - SUFFIX.length)}${SUFFIX}`
}

/** A message holds three buttons, so further options follow in messages of their own. */
export async function askOnNtfy(
  webhook: Webhook,
  notice: Notice,
  question: PhoneQuestion,
): Promise<PostFailure | null> {
  const post = webhookPost(webhook, notice)
  const url = replyUrl(webhook)
  for (const [index, buttons] of pagesOf(question.buttons).entries()) {
    const actions = buttons.map(({ label, code }) => ({ action: 'http', label, url, body: code, clear: true }))
    // RFC 2047 over the whole value. ntfy decodes a header once, so a label cannot bring an encoded quote of its own.
    const Actions = `=?UTF-8?B?${Buffer.from(JSON.stringify(actions)).toString('base64')}?=`
    const headers = { ...post.headers, Actions, ...(index > 0 && { Priority: 'low' }) }
    const failure = await send({ ...post, headers, body: withLines(question.text, buttons) })
    if (failure) return failure
  }
  return null
}

function pagesOf(buttons: PhoneButton[]): PhoneButton[][] {
  const pages = [buttons.slice(0, MAX_ACTIONS)]
  for (let at = MAX_ACTIONS; buttons[at]?.line; at += MAX_ACTIONS) pages.push(buttons.slice(at, at + MAX_ACTIONS))
  return pages
}

/** Reads all that the server has kept, every time. A code counts once, so no position has to be saved. */
export async function followNtfy(webhook: Webhook, settler: Settler, connection: Connection): Promise<void> {
  const { signal } = connection
  const { address, authorization } = splitLogin(webhook.url)
  const token = address.searchParams.get('auth')
  const query = new URLSearchParams({ since: 'all', ...(token && { auth: token }) })
  const response = await fetch(`${replyUrl(webhook)}/json?${query.toString()}`, {
    headers: authorization,
    redirect: 'manual',
    signal,
  })
  if (!response.ok || !response.body) {
    await response.body?.cancel()
    const fix = [401, 403].includes(response.status)
      ? `Let the webhook's user read the topic whose name ends in ${SUFFIX}.`
      : 'Check that the webhook is the address of a topic.'
    throw new Refusal(`It answered HTTP ${response.status} when asked for replies. ${fix}`)
  }
  let problem = token || 'Authorization' in authorization ? await pressProblem(webhook) : null
  let partial = ''
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (partial + text).split('\n')
    partial = lines.pop() ?? ''
    for (const line of lines) {
      const { event, message } = Event.parse(JSON.parse(line))
      if (problem && event === 'keepalive') problem = await pressProblem(webhook)
      connection.alive(problem)
      const outcome = event === 'message' ? await settler.press(message.trim()) : null
      if (!outcome || outcome.isRepeat) continue
      const post = webhookPost(webhook, ownNotice('Nightloop', '', routes.inbox))
      await confirm(() => send({ ...post, body: outcome.text }), signal)
    }
  }
}

/** Posts as a button would, with no login. */
export async function pressProblem(webhook: Webhook): Promise<string | null> {
  const failure = await send({ url: replyUrl(webhook), headers: { Cache: 'no', Firebase: 'no' }, body: 'check' })
  if (failure?.retryAfterMs !== null) return null
  return `The server refuses the buttons, which carry no password. On it, run: ntfy access everyone TOPIC${SUFFIX} write-only`
}
