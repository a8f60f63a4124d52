import { choicesOf, type Question } from '@shared/choices'
import type { CallOutput } from '@shared/contract'
import type { Listening, PhoneStatus } from '@shared/contract/replies'
import { NightloopError } from '@shared/errors'
import type { Notice } from '@shared/model/inbox'
import type { Webhook } from '@shared/model/settings'
import { routes } from '@shared/routes'
import { replyDeadline } from '@shared/stay-awake'
import { Channel, type Engine } from '@main/engine'
import { ownNotice } from '../notices/own-notice'
import type { PostFailure } from '../notices/post'
import { sendToWebhook, TELEGRAM, webhookName, type Destination } from '../notices/webhooks'
import { Codes } from './codes'
import { Listener, type Connection } from './listener'
import { phoneQuestion, type PhoneQuestion } from './message'
import { askOnNtfy, followNtfy, pressProblem, topicOf } from './ntfy'
import { Settler } from './settle'
import { Telegram } from './telegram'

const TEST_QUESTION: Question = { kind: 'decide', taskId: null, text: 'Tea or coffee? 1. Tea 2. Coffee' }
const NOT_LISTENING: Listening = { connected: false, problem: null }

/** Puts buttons on the questions that go to a phone, and takes the replies. */
export class Replies {
  /** `status` may have changed. */
  readonly changes = new Channel()
  private readonly codes: Codes
  private readonly settler: Settler
  private readonly telegram: Telegram
  /** By the webhook's address, or the bot's token. */
  private readonly listeners = new Map<string, Listener>()
  private readonly unfinished = new Set<Promise<void>>()
  private latestTest: { id: string; answer: string | null } | null = null
  private following = false
  private deadlineTimer: NodeJS.Timeout | undefined

  constructor(private readonly engine: Engine) {
    this.codes = new Codes(engine)
    this.settler = new Settler(engine, this.codes, (id, answer) => {
      if (id === this.latestTest?.id) this.latestTest = { id, answer }
      this.changes.send()
    })
    this.telegram = new Telegram(engine, this.codes, this.settler, () => this.refresh())
    engine.changes.listen(() => this.refresh())
    engine.closing.addEventListener('abort', () => this.refresh())
    engine.closers.push(async () => void (await Promise.all(this.unfinished)))
  }

  /**
   * Starts taking replies. An engine that a command started does so only once it has a run: a reply can resume a loop,
   * and a command that only reads must not spend money.
   */
  follow(): void {
    this.following = true
    this.refresh()
  }

  /** Whether a background engine should stay, though it has no run. */
  isAwaited(): boolean {
    const { settings, inbox } = this.engine
    const isOpen = this.following && this.phones().length > 0 && replyDeadline(settings.value, inbox.items) > Date.now()
    return isOpen || this.settler.queue.isBusy
  }

  /** Where notices go besides the webhooks. */
  chats(): Destination[] {
    return this.isOn && this.telegram.bot?.chat ? [TELEGRAM] : []
  }

  send(destination: Destination, notice: Notice): Promise<PostFailure | null> {
    const isPhone = this.isOn && (destination.kind === 'ntfy' || destination.kind === 'telegram')
    const item = isPhone ? this.engine.inbox.items.find(({ id }) => id === notice.inboxId) : undefined
    return this.deliver(destination, notice, item ? this.withButtons(item.id, item) : null)
  }

  status(): PhoneStatus {
    const { bot } = this.telegram
    const stateOf = (key: string): Listening => this.listeners.get(key)?.state ?? NOT_LISTENING
    return {
      ntfy: this.topics().map((webhook) => ({ ...topicOf(webhook), ...stateOf(webhook.url) })),
      telegram: bot && {
        ...stateOf(bot.token),
        bot: bot.name,
        chat: bot.chat?.name ?? null,
        link: bot.chat ? null : `https://t.me/${encodeURIComponent(bot.name)}?start=${bot.pairingCode}`,
      },
      testAnswer: this.latestTest?.answer ?? null,
    }
  }

  async connectTelegram(token: string): Promise<void> {
    await this.telegram.connect(token)
    this.follow()
  }

  disconnectTelegram(): void {
    this.telegram.save(null)
  }

  async test(): Promise<CallOutput<'replies.test'>> {
    if (!this.isOn) throw new NightloopError('usage', 'Replies are off. Turn them on, then send the test again.')
    const phones = this.phones()
    if (phones.length === 0) throw new NightloopError('usage', 'No phone is paired. Set up ntfy or Telegram first.')
    const notice = ownNotice('Nightloop has a test question', TEST_QUESTION.text, routes.settings)
    const question = this.withButtons(notice.id, TEST_QUESTION)
    this.latestTest = { id: notice.id, answer: null }
    this.follow()
    return Promise.all(
      phones.map(async (phone) => {
        const failure = await this.deliver(phone, { ...notice, kind: 'decide' }, question)
        const problem = failure?.problem ?? (phone.kind === 'ntfy' ? await pressProblem(phone) : null)
        return { target: webhookName(phone, this.engine.settings.value.webhooks), problem }
      }),
    )
  }

  private get isOn(): boolean {
    return this.engine.settings.value.replies
  }

  private topics(): Webhook[] {
    return this.engine.settings.value.webhooks.filter(({ kind }) => kind === 'ntfy')
  }

  private phones(): Destination[] {
    return [...this.topics(), ...this.chats()]
  }

  /** Null if the codes cannot be saved, as on a full disk. The notice must still get out. */
  private withButtons(id: string, question: Question): PhoneQuestion | null {
    try {
      return phoneQuestion(question, this.codes.issue(id, choicesOf(question), question === TEST_QUESTION))
    } catch (err) {
      this.engine.log.error({ err }, 'A question goes to the phone without buttons')
      return null
    }
  }

  private deliver(to: Destination, notice: Notice, question: PhoneQuestion | null): Promise<PostFailure | null> {
    if (to.kind === 'telegram') return this.telegram.send(notice, question)
    return question ? askOnNtfy(to, notice, question) : sendToWebhook(to, notice)
  }

  /** Brings the connections in line with the settings. */
  private refresh(): void {
    const { engine } = this
    this.following ||= engine.checkouts.all().some(({ run }) => run)
    const wanted = new Map<string, [name: string, listen: (connection: Connection) => Promise<void>]>()
    clearTimeout(this.deadlineTimer)
    if (!engine.closing.aborted) {
      // Otherwise a press made while replies are off would be taken up when they are turned on again.
      if (!this.isOn) this.codes.clear()
      else if (this.following) {
        const { bot } = this.telegram
        for (const hook of this.topics()) wanted.set(hook.url, ['ntfy', (to) => followNtfy(hook, this.settler, to)])
        if (bot) wanted.set(bot.token, ['Telegram', (to) => this.telegram.follow(bot, to)])
      }
      // What keeps the machine awake looks again only when something changes.
      const leftMs = replyDeadline(engine.settings.value, engine.inbox.items) - Date.now()
      if (leftMs > 0) this.deadlineTimer = setTimeout(() => engine.changes.send(), leftMs).unref()
    }
    for (const [key, listener] of this.listeners) {
      if (wanted.has(key)) continue
      listener.stop()
      this.listeners.delete(key)
    }
    for (const [key, [name, listen]] of wanted) if (!this.listeners.has(key)) this.listen(key, name, listen)
    this.changes.send()
  }

  private listen(key: string, name: string, listen: (connection: Connection) => Promise<void>): void {
    const listener = new Listener(listen, ({ problem }) => {
      if (problem) this.engine.log.warn(`Replies from ${name}: ${problem}`)
      this.changes.send()
    })
    this.listeners.set(key, listener)
    this.unfinished.add(listener.done)
    void listener.done.then(() => this.unfinished.delete(listener.done))
  }
}
