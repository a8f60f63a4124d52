import { setTimeout as delay } from 'node:timers/promises'
import { SECOND_MS } from '@shared/format'
import type { Notice } from '@shared/model/inbox'
import type { GlobalSettings } from '@shared/model/settings'
import type { Overview } from '@shared/model/status'
import { routes } from '@shared/routes'
import type { Notices } from '@main/engine'
import { Courier } from './courier'
import { HEARTBEAT_MS, heartbeatPost } from './heartbeat'
import { Outbox, type Delivery, type OutboxStore } from './outbox'
import { ownNotice } from './own-notice'
import { send } from './post'
import { isQuiet } from './quiet-hours'
import { webhookName, type Destination, type Relay } from './webhooks'

/** Quiet hours and the heartbeat go by the clock, looked at this often: a long timer would be late after sleep. */
const TICK_MS = 15 * SECOND_MS
/** A background engine closes just after its last notice, so retries that are nearly due still get their turn. */
const CLOSING_MS = 5 * SECOND_MS
const CLOSING_POLL_MS = 50
/** More notices than this at the end of quiet hours become one. */
const MAX_BURST = 3

export interface NoticeOptions {
  settings(): GlobalSettings
  outbox: OutboxStore
  status(): Overview
  /** Leaves a warning in the Inbox, unless the same one is open there. */
  report(text: string): void
  relay: Relay
  log: { warn(message: string): void }
}

export function createNotices(options: NoticeOptions): Notices {
  const warn = (message: string): void => options.log.warn(message)
  const outbox = new Outbox(options.outbox, warn)
  const listeners = new Set<(notice: Notice) => void>()
  const destinations = (): Destination[] => [...options.settings().webhooks, ...options.relay.chats()]
  let lastBeat = { url: '', at: 0 }
  let closed = false

  const courier = new Courier({
    outbox,
    send: (to, notice) => options.relay.send(to, notice),
    onReady: deliver,
    onResult(webhook, problem, isLasting) {
      noteResult(webhook, problem)
      if (problem === null) return
      const name = webhookName(webhook, options.settings().webhooks)
      warn(`${name}: ${problem}`)
      if (isLasting) options.report(`${name} did not get a notice. ${problem}`)
    },
  })
  const timers = [setTimeout(tick, 0).unref(), setInterval(tick, TICK_MS).unref()]

  function noteResult({ url }: Destination, problem: string | null): void {
    outbox.noteResult(
      url,
      problem,
      options.settings().webhooks.map((webhook) => webhook.url),
    )
  }

  function show(notice: Notice): void {
    for (const listener of listeners) listener(notice)
  }

  function isStale({ url, held, notice }: Delivery): boolean {
    if (url !== null && !destinations().some((webhook) => webhook.url === url)) return true
    return held && notice.inboxId !== null && !options.status().inbox.some(({ id }) => id === notice.inboxId)
  }

  function deliver(): void {
    if (closed || outbox.deliveries.length === 0) return
    const settings = options.settings()
    if (isQuiet(settings, Date.now())) return
    outbox.remove(outbox.deliveries.filter((delivery) => isStale(delivery)))
    const forDesktop = outbox.deliveries.filter(({ url }) => url === null)
    outbox.remove(forDesktop)
    inBrief(forDesktop.map(({ notice }) => notice)).forEach(show)
    courier.deliver(destinations())
  }

  function tick(): void {
    deliver()
    const url = options.settings().heartbeatUrl
    if (!url || (url === lastBeat.url && Math.abs(Date.now() - lastBeat.at) < HEARTBEAT_MS)) return
    lastBeat = { url, at: Date.now() }
    void send(heartbeatPost(url, options.status())).then((failure) => failure && warn(`Heartbeat: ${failure.problem}`))
  }

  return {
    publish(notice) {
      const settings = options.settings()
      const desktop = settings.notify.includes(notice.kind) ? [null] : []
      const webhooks = settings.notifyWebhooks.includes(notice.kind) ? destinations().map(({ url }) => url) : []
      outbox.add(notice, [...desktop, ...webhooks], isQuiet(settings, Date.now()))
      deliver()
    },
    watch(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    watchers: () => listeners.size,
    hasChat: () => options.relay.chats().length > 0,
    test() {
      const { webhooks, heartbeatUrl } = options.settings()
      const notice = ownNotice('Nightloop test', 'This is how you will hear that a loop needs you.', routes.settings)
      show(notice)
      const results = destinations().map(async (webhook) => {
        const problem = (await options.relay.send(webhook, notice))?.problem ?? null
        noteResult(webhook, problem)
        return { target: webhookName(webhook, webhooks), problem }
      })
      const beat = heartbeatUrl === null ? [] : [send(heartbeatPost(heartbeatUrl, options.status()))]
      return Promise.all([
        ...results,
        ...beat.map(async (sent) => ({ target: 'Heartbeat', problem: (await sent)?.problem ?? null })),
      ])
    },
    results() {
      const { webhooks } = options.settings()
      return webhooks.flatMap((webhook, index) => {
        const result = outbox.resultOf(webhook.url)
        return result ? { index, target: webhookName(webhook, webhooks), ...result } : []
      })
    },
    async close() {
      const deadline = performance.now() + CLOSING_MS
      const isNearlyDue = (): boolean =>
        outbox.deliveries.some(({ url, dueAt, failures }) => url && failures <= 2 && dueAt < Date.now() + CLOSING_MS)
      while (!closed && performance.now() < deadline && isNearlyDue() && !isQuiet(options.settings(), Date.now())) {
        await delay(CLOSING_POLL_MS)
      }
      closed = true
      timers.forEach(clearTimeout)
      await courier.stop()
    },
  }
}

function inBrief(notices: Notice[]): Notice[] {
  if (notices.length <= MAX_BURST) return notices
  const titles = notices.map(({ title }) => title).join('\n')
  return [ownNotice(`${notices.length} notices during quiet hours`, titles, routes.tonight)]
}
