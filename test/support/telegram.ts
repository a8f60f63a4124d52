import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { onTestFinished, vi } from 'vitest'

export const BOT_TOKEN = '1234567:dummy-token-for-the-stand-in-0123456789'

export interface BotMessage {
  message_id: number
  chat: { id: number; type: string }
  text: string
  buttons: { text: string; callback_data: string }[]
}

interface Parameters {
  offset?: number
  timeout?: number
  chat_id: number
  message_id: number
  text: string
  parse_mode?: string
  reply_markup?: { inline_keyboard: BotMessage['buttons'][] }
}

/** The Bot API as its documentation describes it, on loopback. Engines in this process are pointed at it. */
export async function telegramStandIn() {
  const sent: BotMessage[] = []
  const toasts: string[] = []
  const failNext: number[] = []
  const arrivals = new EventEmitter()
  let updates: { update_id: number }[] = []
  let lastId = 100
  const chatOf = (id: number) => ({ id, type: id < 0 ? 'group' : 'private', first_name: 'Sam' })

  /** Resolves to the result, or to the number of an error. */
  const methods: Record<string, (given: Parameters, signal: AbortSignal) => unknown> = {
    getMe: () => ({ id: 1234567, is_bot: true, first_name: 'Night', username: 'night_bot' }),
    async getUpdates({ offset = 0, timeout = 0 }, signal) {
      updates = updates.filter(({ update_id }) => update_id >= offset)
      if (updates.length === 0 && timeout > 0) await once(arrivals, 'update', { signal }).catch(() => {})
      return updates
    },
    sendMessage({ chat_id, text, parse_mode, reply_markup }) {
      const buttons = reply_markup?.inline_keyboard.flat() ?? []
      const isTooLong = text.length > 4096 || buttons.some(({ callback_data }) => Buffer.byteLength(callback_data) > 64)
      if (!text || isTooLong || parse_mode) return 400
      if (failNext.length > 0) return failNext.shift()
      sent.push({ message_id: ++lastId, chat: chatOf(chat_id), text, buttons })
      return sent.at(-1)
    },
    answerCallbackQuery: ({ text }) => (toasts.push(text), true),
    editMessageReplyMarkup({ message_id }) {
      const message = sent.find((other) => other.message_id === message_id)
      return message?.buttons.length ? Object.assign(message, { buttons: [] }) : 400
    },
  }

  const server = createServer((request, response) => {
    const [, token, name = ''] = /^\/bot([^/]+)\/(\w+)$/.exec(request.url ?? '') ?? []
    const closed = new AbortController()
    response.on('close', () => closed.abort())
    void json(request)
      .then((given) => (token === BOT_TOKEN ? (methods[name]?.(given as Parameters, closed.signal) ?? 404) : 401))
      .then((result) => {
        const status = typeof result === 'number' ? result : 200
        const answer = status === 200 ? { ok: true, result } : { ok: false, error_code: status, description: 'Refused' }
        response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(answer))
      })
      .catch(() => response.destroy())
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  vi.stubEnv('NIGHTLOOP_TELEGRAM_API', url)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    server.close().closeAllConnections()
  })

  function push(update: object) {
    updates.push({ update_id: ++lastId, ...update })
    arrivals.emit('update')
  }

  return {
    url,
    sent,
    toasts,
    /** Errors for the next calls of `sendMessage`. */
    failNext,
    /** How many updates the bot has not confirmed. */
    pending: () => updates.length,
    write: (chat: number, text: string, original?: BotMessage) =>
      push({ message: { message_id: ++lastId, chat: chatOf(chat), text, reply_to_message: original } }),
    press: (message: BotMessage, data: string, chat = message.chat.id) =>
      push({ callback_query: { id: String(++lastId), data, message: { ...message, chat: chatOf(chat) } } }),
  }
}
