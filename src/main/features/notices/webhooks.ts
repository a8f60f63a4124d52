import { dotted } from '@shared/format'
import type { Notice } from '@shared/model/inbox'
import type { NoticeKind, Webhook } from '@shared/model/settings'
import { shownId } from '@shared/task-names'
import { jsonPost, send, type Post, type PostFailure } from './post'
import { scrub } from '@main/adapters/process/scrub'

const URGENT: NoticeKind[] = ['blocked', 'decide', 'login']

/** The paired chat. Its `url` is only its key in the outbox. */
export const TELEGRAM = { kind: 'telegram', url: 'telegram:' } as const
export type Destination = Webhook | typeof TELEGRAM

/** Adds the destinations that are not in the settings, and does the sending, so that a question can carry buttons. */
export interface Relay {
  chats(): Destination[]
  send(destination: Destination, notice: Notice): Promise<PostFailure | null>
}

/** All that a webhook is told. */
interface Message {
  id: string
  event: NoticeKind
  repository: string | null
  task: string | null
  title: string
  message: string
  at: string
}

const FORMATS: Record<Webhook['kind'], { label: string; post(url: string, message: Message): Post }> = {
  json: {
    label: 'JSON',
    post(url, message) {
      const post = jsonPost(url, message)
      return { ...post, headers: { ...post.headers, 'Idempotency-Key': encodeURIComponent(message.id) } }
    },
  },
  ntfy: {
    label: 'ntfy',
    post: (url, message) => ({
      url,
      headers: {
        'Content-Type': 'text/plain; charset=utf-8',
        // RFC 2047, as a header cannot hold most of Unicode.
        Title: `=?UTF-8?B?${Buffer.from(heading(message)).toString('base64')}?=`,
        Priority: URGENT.includes(message.event) ? 'high' : 'default',
      },
      body: message.message || heading(message),
    }),
  },
  slack: {
    label: 'Slack',
    post: (url, message) =>
      jsonPost(url, {
        text: `${heading(message)}\n${message.message}`
          .replaceAll('&', '&amp;')
          .replaceAll('<', '&lt;')
          .replaceAll('>', '&gt;'),
        mrkdwn: false,
        unfurl_links: false,
      }),
  },
  discord: {
    label: 'Discord',
    post: (url, message) =>
      jsonPost(url, {
        content: `**${withoutMarkdown(heading(message))}**\n${withoutMarkdown(message.message)}`.slice(0, 2000),
        allowed_mentions: { parse: [] },
      }),
  },
}

export function webhookPost(webhook: Webhook, notice: Notice): Post {
  return FORMATS[webhook.kind].post(webhook.url, {
    id: notice.id,
    event: notice.kind,
    repository: notice.repoName,
    task: notice.taskId,
    title: scrub(notice.title),
    message: scrub(notice.body),
    at: notice.at,
  })
}

export function sendToWebhook(webhook: Webhook, notice: Notice): Promise<PostFailure | null> {
  return send(webhookPost(webhook, notice))
}

/** Names a webhook by its place in the settings, since its address is a secret. */
export function webhookName(webhook: Destination, all: Webhook[]): string {
  if (webhook.kind === 'telegram') return 'Telegram'
  return `Webhook ${all.findIndex(({ url }) => url === webhook.url) + 1} (${FORMATS[webhook.kind].label})`
}

/** The title, after the repository and the task where the text does not name them already. */
function heading({ repository, task, title, message }: Message): string {
  const missing = [repository, shownId(task)].filter((name) => name && !`${title} ${message}`.includes(name))
  return dotted(...missing, title)
}

function withoutMarkdown(text: string): string {
  return text.replace(/[\\*_~`|<>#[\]]/g, '\\$&')
}
