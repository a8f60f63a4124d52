import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import type { Notice } from '@shared/model/inbox'
import type { Engine } from '@main/engine'
import type { PostFailure } from '../notices/post'
import { scrub } from '@main/adapters/process/scrub'
import { Bot, callBot } from './bot-api'
import { newCode, type Codes } from './codes'
import { confirm, failureFrom, type Connection } from './listener'
import { withLines, type PhoneQuestion } from './message'
import type { Settler } from './settle'

const POLL_SECONDS = 50
/** Found within the pasted text, since people copy the whole of BotFather's message. */
const TOKEN = /\d{5,}:[\w-]{30,}/
const HOW_TO_ANSWER = 'To answer a question, press one of its buttons or reply to its message with text.'
/** Telegram drops a press that is not fetched within minutes, and keeps a message for a day. */
const HOW_TO_TYPE = 'You can reply to this message in words, which also works while Nightloop is offline.'

const Sent = z.object({ message_id: z.number() })
const Message = Sent.extend({
  chat: z.object({ id: z.number(), type: z.string(), first_name: z.string().optional() }),
  text: z.string().optional(),
  reply_to_message: Sent.optional(),
})
const Press = z.object({ id: z.string(), data: z.string(), message: Message })
/** An update of another shape is passed over, or it would be delivered again for ever. */
const Update = z.object({
  update_id: z.number(),
  message: Message.optional().catch(undefined),
  callback_query: Press.optional().catch(undefined),
})

/** The user's own bot. Its token is kept apart from the settings, which every page gets. */
export class Telegram {
  private readonly stored: { get(): { bot: Bot | null }; set(value: { bot: Bot | null }): void }

  constructor(
    private readonly engine: Pick<Engine, 'store' | 'closing'>,
    private readonly codes: Codes,
    private readonly settler: Settler,
    private readonly onChange: () => void,
  ) {
    const blank = { bot: null }
    this.stored = engine.store.documents.cached('telegram', z.object({ bot: Bot.nullable() }).catch(blank), blank)
  }

  get bot(): Bot | null {
    return this.stored.get().bot
  }

  async connect(pasted: string): Promise<void> {
    const token = TOKEN.exec(pasted)?.[0]
    if (!token) throw new NightloopError('usage', 'That is not a bot token. @BotFather gives one like 123456:ABC-DEF…')
    const api = (process.env.NIGHTLOOP_TELEGRAM_API || 'https://api.telegram.org').replace(/\/+$/, '')
    const { username } = await callBot({ api, token }, 'getMe', {})
      .then((me) => z.object({ username: z.string() }).parse(me))
      .catch((error: unknown) => {
        throw new NightloopError('usage', `The bot was not connected. ${failureFrom(error).problem}`)
      })
    this.save({ api, token, name: username, pairingCode: newCode(), chat: null })
  }

  save(bot: Bot | null): void {
    this.stored.set({ bot })
    this.onChange()
  }

  send(notice: Notice, question: PhoneQuestion | null): Promise<PostFailure | null> {
    const title = scrub(notice.title)
    if (!question) return this.say(`${title}\n${scrub(notice.body)}`)
    const { id, text, buttons } = question
    const inline_keyboard = buttons.map(({ label, code }) => [{ text: label, callback_data: code }])
    return this.say(
      `${title}\n${withLines(text, buttons)}\n\n${HOW_TO_TYPE}`,
      { reply_markup: { inline_keyboard } },
      (key) => this.codes.update(id, ({ messages }) => ({ messages: [...messages, key] })),
    )
  }

  async follow(bot: Bot, connection: Connection): Promise<void> {
    const { signal } = connection
    let offset: number | undefined
    // The first call returns at once, which shows that the connection works.
    for (let timeout = 0; ; timeout = POLL_SECONDS) {
      const request = { offset, timeout, allowed_updates: ['message', 'callback_query'] }
      const updates = z.array(Update).parse(await callBot(bot, 'getUpdates', request, signal))
      connection.alive()
      for (const { message, callback_query } of updates) {
        signal.throwIfAborted()
        if (callback_query) await this.takePress(bot, callback_query, signal)
        if (message) await this.takeMessage(message, signal)
      }
      // An offset confirms what came before it. It is sent only once, as ids start anew at random after a quiet week.
      const last = updates.at(-1)
      offset = last && last.update_id + 1
    }
  }

  private async takePress(bot: Bot, { id, data, message }: z.infer<typeof Press>, signal: AbortSignal): Promise<void> {
    if (message.chat.id !== this.bot?.chat?.id) return
    const outcome = await this.settler.press(data)
    if (this.engine.closing.aborted && !outcome) return
    const isNews = outcome !== null && !outcome.isRepeat
    const text = isNews ? undefined : (outcome?.text ?? 'That button no longer works. Use the Inbox.')
    // Telegram refuses these for an old press, and for buttons that are gone already.
    await Promise.allSettled([
      callBot(bot, 'answerCallbackQuery', { callback_query_id: id, text }),
      callBot(bot, 'editMessageReplyMarkup', { chat_id: message.chat.id, message_id: message.message_id }),
    ])
    if (isNews) await confirm(() => this.say(outcome.text), signal)
  }

  private async takeMessage(message: z.infer<typeof Message>, signal: AbortSignal): Promise<void> {
    const { bot } = this
    const { chat, reply_to_message: original } = message
    const text = message.text?.trim()
    if (bot?.chat === null && chat.type === 'private' && text === `/start ${bot.pairingCode}`) {
      this.save({ ...bot, chat: { id: chat.id, name: chat.first_name ?? 'your chat' } })
      return confirm(() => this.say(`This chat is paired with Nightloop. ${HOW_TO_ANSWER}`), signal)
    }
    if (chat.id !== bot?.chat?.id) return
    const outcome = original && text ? await this.settler.write(keyOf(bot, original.message_id), text) : null
    if (this.engine.closing.aborted && !outcome) return
    await confirm(() => this.say(outcome ?? `Nothing was changed. ${HOW_TO_ANSWER}`), signal)
  }

  /** With no `parse_mode`, an agent's words stay text. */
  private async say(text: string, more = {}, onSent?: (key: string) => void): Promise<PostFailure | null> {
    const { bot } = this
    if (!bot?.chat) return null
    try {
      const message = { chat_id: bot.chat.id, text, link_preview_options: { is_disabled: true }, ...more }
      const sent = Sent.parse(await callBot(bot, 'sendMessage', message))
      onSent?.(keyOf(bot, sent.message_id))
      return null
    } catch (error) {
      return failureFrom(error)
    }
  }
}

/** Message ids are unique only within one bot's chat. */
function keyOf({ name, chat }: Bot, messageId: number): string {
  return `${name}:${chat?.id}:${messageId}`
}
