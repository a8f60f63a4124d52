import { randomBytes } from 'node:crypto'
import { Notification } from 'electron'
import { choicesOf, type Choice } from '@shared/choices'
import type { Client } from '@shared/contract'
import { messageOf } from '@shared/errors'
import { SECOND_MS } from '@shared/format'
import type { Notice } from '@shared/model/inbox'
import type { Overview } from '@shared/model/status'
import { routes } from '@shared/routes'
import { appIcon } from './icons'

const MAX_KEPT = 200
const MAX_BODY_CHARS = 400
/** The reply box takes the fifth. */
const MAX_BUTTONS = 4
const CONFIRMATION_MS = 10 * SECOND_MS
const ANSWERABLE: Notice['kind'][] = ['blocked', 'decide', 'parked']
const FIX =
  process.platform === 'linux'
    ? 'Start a notification daemon, or add a webhook in Settings.'
    : "Allow notifications from Nightloop in the system's settings, or add a webhook in Settings."

interface Shown {
  notification: Notification
  inboxId: string | null
}

interface Options {
  client: Client
  open(route: string): void
  onProblem(title: string, detail: string): void
}

export class Notifications {
  /** Resolves to what kept the latest notification off the screen, or to null once the system has shown it. */
  latestProblem: Promise<string | null> = Promise.resolve(null)
  /** A notification that is garbage collected no longer hears its click. */
  private readonly shown = new Map<string, Shown>()
  private inboxIds = new Set<string>()
  private failureReported = false

  constructor(private readonly options: Options) {
    if (process.platform !== 'win32') return
    // One from before a restart has no object left to tell where it led, but its question is still in the inbox.
    Notification.handleActivation?.((details) => {
      if (![...this.shown.keys()].some((id) => details.arguments.includes(id))) options.open(routes.inbox)
    })
  }

  show(notice: Notice): void {
    const { inboxId } = notice
    const id = randomBytes(8).toString('hex')
    const choices = inboxId === null ? [] : choicesOf({ ...notice, text: notice.body })
    const notification = new Notification({
      id,
      title: notice.title,
      body: bodyOf(notice),
      ...(process.platform !== 'darwin' && { icon: appIcon() }),
      hasReply: inboxId !== null && ANSWERABLE.includes(notice.kind),
      replyPlaceholder: 'Your answer',
      // macOS and Windows show them. Windows shows no notification that has too many.
      actions: choices.slice(0, MAX_BUTTONS).map(({ label }) => ({ type: 'button', text: label })),
      timeoutType: inboxId === null ? 'default' : 'never',
    })
    notification.on('click', () => this.options.open(notice.route))
    notification.on('reply', ({ reply }) => {
      if (inboxId !== null && reply.trim()) void this.answer(inboxId, reply)
    })
    notification.on('action', ({ actionIndex }) => {
      const choice = choices[actionIndex]
      if (inboxId !== null && choice) void this.choose(inboxId, choice)
    })
    this.shown.set(id, { notification, inboxId })
    for (const old of [...this.shown.keys()].slice(0, -MAX_KEPT)) this.shown.delete(old)

    this.latestProblem = display(notification)
    void this.latestProblem.then((problem) => {
      if (problem && !this.failureReported) {
        this.options.onProblem(
          'A notification could not be shown',
          `${problem}\n\n${notice.title}\n${notice.body.slice(0, MAX_BODY_CHARS)}`,
        )
      }
      this.failureReported = problem !== null
    })
  }

  /** Takes back the notifications whose questions were dealt with elsewhere. */
  follow({ inbox }: Overview): void {
    const before = this.inboxIds
    this.inboxIds = new Set(inbox.map(({ id }) => id))
    for (const [id, { notification, inboxId }] of this.shown) {
      if (inboxId === null || !before.has(inboxId) || this.inboxIds.has(inboxId)) continue
      notification.close()
      this.shown.delete(id)
    }
  }

  private async choose(id: string, choice: Choice): Promise<void> {
    if (choice.action === 'answer') return this.answer(id, choice.text)
    await this.options.client
      .call(`inbox.${choice.action}`, { id })
      .catch((error: unknown) => this.options.onProblem(`“${choice.label}” did not go through`, messageOf(error)))
  }

  private async answer(id: string, text: string): Promise<void> {
    try {
      const { problem } = await this.options.client.call('inbox.answer', { id, text })
      if (problem) this.options.onProblem('Your answer is saved, but the loop did not resume', problem)
    } catch (error) {
      this.options.onProblem('Your answer was not saved', `${messageOf(error)}\n\nYou wrote: ${text}`)
    }
  }
}

function display(notification: Notification): Promise<string | null> {
  if (!Notification.isSupported()) return Promise.resolve(`This desktop shows no notifications. ${FIX}`)
  return new Promise((resolve) => {
    setTimeout(() => resolve(`The system did not confirm that it showed it. ${FIX}`), CONFIRMATION_MS)
    notification.once('show', () => resolve(null))
    notification.once('failed', (_event, error) => resolve(`The system refused it (${error}). ${FIX}`))
    notification.show()
  })
}

function bodyOf({ body }: Notice): string {
  const short = body.length > MAX_BODY_CHARS ? `${body.slice(0, MAX_BODY_CHARS)}…` : body
  // Linux daemons read the body as markup.
  return process.platform === 'linux' ? short.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : short
}
